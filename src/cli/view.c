#include "base/error.h"
#include "cli/arguments.h"

bool command_view(const Arguments *arguments) {
    return FAIL("%s: view is not built yet", arguments->operand);
}
