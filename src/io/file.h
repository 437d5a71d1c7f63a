// Reads and writes whole files. Errors name the path, and returned memory is the caller's to free.
#pragma once

#include "base/path.h"

#include <stdbool.h>
#include <stddef.h>

// Returns the contents followed by a zero byte. `size` may be NULL. The file becomes an input, which no output
// replaces.
char *file_read(const char *path, size_t *size);
// As file_read, for a file that is no input: a cache entry, or one that is about to be replaced.
char *file_peek(const char *path, size_t *size);
// Returns how many bytes it read: 0 for anything but a plain file that can be read.
size_t file_peek_start(const char *path, void *start, size_t room);
// Replaces a cache entry atomically, with no checks and no sync. Users' files go through io/output.h.
bool file_write(const char *path, const void *data, size_t size);
