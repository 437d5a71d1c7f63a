#include "base/error.h"
#include "cli/arguments.h"

bool command_import(const Arguments *arguments) {
    return FAIL("%s: import is not built yet", arguments->operand);
}
