#include "base/error.h"
#include "cli/arguments.h"

bool command_inspect(const Arguments *arguments) {
    return FAIL("%s: inspect is not built yet", arguments->operand);
}
