// Expands a kernel's #include lines from embedded files, since drivers can only include from disk.
#pragma once

#include "base/embedded.h"

// Returns the file named `root` with each of its includes expanded once. The caller frees it.
char *source_flatten(const EmbeddedFile *files, const char *root);
