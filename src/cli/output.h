// Files that commands write their results to. Errors name the path.
#pragma once

#include "cli/arguments.h"
#include "io/output.h"

// Checks every file that an option asks for. Call it once the inputs have been read, and before the work starts.
bool output_check_arguments(const Arguments *arguments);
// False if any write to the file has failed so far.
bool output_flush(FILE *file, const char *path);
