// Paths as text. Nothing here touches the file system.
#pragma once

#include "base/memory.h"

#include <string.h>

// The part after the last slash.
static inline const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static inline void use_forward_slashes(char *path) {
    while (path && (path = strchr(path, '\\'))) {
        *path = '/';
    }
}

// Resolves `path` against the folder that holds `file`, unless it is absolute. The caller frees the result.
static inline char *path_beside(const char *file, const char *path) {
    int folder_length = path[0] == '/' ? 0 : (int)(path_name(file) - file);
    return text_format("%.*s%s", folder_length, file, path);
}
