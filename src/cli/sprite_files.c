#include "cli/sprite_files.h"

#include "base/error.h"

bool inspect_atlas(const Arguments *arguments) {
    return FAIL("%s: sprites are not built yet", arguments->operand);
}

bool inspect_npcs(const Arguments *arguments) {
    return FAIL("%s: sprites are not built yet", arguments->operand);
}

bool view_atlas(const Arguments *arguments) {
    return FAIL("%s: sprites are not built yet", arguments->operand);
}
