// Paths that people wrote inside files, perhaps on a system that takes backslashes and ignores letter case.
#pragma once

#include <stdbool.h>

// As path_beside, but a backslash is a slash, and a name that is missing stands for the only one that differs from it
// in letter case alone. The file need not exist.
char *path_written(const char *file, const char *written);
// The inverse: how `file` should write `path`, as path_relative gives it. It fails if no text would lead back to the
// path. The caller frees the result of either.
char *path_to_write(const char *file, const char *path);
// Whether it is a plain file, since a pipe or a device could make a reader wait. An error gives the likely cause.
bool path_require_file(const char *path);
