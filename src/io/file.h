// Whole files and paths. Errors name the path, and returned memory is the caller's to free.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The contents are followed by a zero byte. The size may be NULL.
char *file_read(const char *path, size_t *size);
// Replaces the file atomically, so that a failure leaves the old one whole.
bool file_write(const char *path, const void *data, size_t size);

// A path as written inside `file`: absolute, or relative to that file's folder.
char *path_beside(const char *file, const char *path);
// The part after the last slash.
const char *path_name(const char *path);
