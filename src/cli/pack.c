#include "base/error.h"
#include "cli/arguments.h"

bool command_pack(const Arguments *arguments) {
    return FAIL("%s: pack is not built yet", arguments->operand);
}
