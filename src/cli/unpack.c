#include "base/error.h"
#include "cli/arguments.h"

bool command_unpack(const Arguments *arguments) {
    return FAIL("%s: unpack is not built yet", arguments->operand);
}
