#include "cli/arguments.h"
#include "sprite/pack.h"

bool command_unpack(const Arguments *arguments) {
    Atlas *atlas = atlas_load(arguments->operand, arguments->premultiplied);
    bool ok = atlas && atlas_unpack(atlas, arguments->second_operand);
    if (ok) {
        printf("%s: %u picture%s\n", arguments->second_operand, atlas->regions.count,
               atlas->regions.count == 1 ? "" : "s");
    }
    atlas_destroy(atlas);
    return ok;
}
