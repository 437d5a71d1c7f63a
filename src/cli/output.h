// Files that commands write their results to. Errors name the path.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Finds out before a long run that its result could not be written. It changes nothing, and a NULL path passes.
bool output_check(const char *path);

FILE *output_open(const char *path);
// False if any write to the file has failed so far.
bool output_flush(FILE *file, const char *path);
bool output_close(FILE *file, const char *path);
