// Reads and writes whole files. Errors name the path, and returned memory is the caller's to free.
#pragma once

#include "base/path.h"

#include <stdbool.h>
#include <stddef.h>

// Returns the contents followed by a zero byte. `size` may be NULL.
char *file_read(const char *path, size_t *size);
// Replaces the file atomically, so that a failure leaves the old one whole.
bool file_write(const char *path, const void *data, size_t size);
