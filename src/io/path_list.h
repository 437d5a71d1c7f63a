// A set of paths, in the order first added.
#pragma once

#include "base/memory.h"

// Starts zeroed.
typedef ARRAY(char *) PathList;

// Copies the path, unless the list has it.
bool path_list_add(PathList *list, const char *path);
void path_list_free(PathList *list);
