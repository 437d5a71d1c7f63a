// Finds a file again after the folder that holds it was moved or renamed. The ends of its old path still lead to it.
#pragma once

#include <stdint.h>

// How many whole names the two paths have in common at their ends.
uint32_t path_shared_ending(const char *a, const char *b);
// Looks for the longest ending of `path` that names a file from the folder of `neighbour`, or from one of the two above
// it. The caller frees the result. NULL if there is none; that sets no error.
char *path_find_moved(const char *path, const char *neighbour);
