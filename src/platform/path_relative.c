// Makes a path relative to a file.
#include "base/path.h"
#include "platform/folder.h"
#include "platform/platform.h"

#include <errno.h>
#include <string.h>

// With no links in it, and a slash at its end.
static char *real_folder(const char *path) {
    char *folder = path_beside(path, "."), *real = folder ? platform_real_path(folder) : NULL;
    char *result = real ? text_format("%s/", real[1] ? real : "") : NULL;
    if (folder && !real) {
        error_set("%s: cannot find its folder: %s", path, strerror(errno));
    }
    free(folder);
    free(real);
    return result;
}

static char *path_between(const char *from, const char *to, const char *name) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    char *way = text_format("%s%s", to + shared, name);
    for (const char *at = from + shared; way && (at = strchr(at, '/')); at++) {
        char *longer = text_format("../%s", way);
        free(way);
        way = longer;
    }
    return way;
}

char *path_relative(const char *file, const char *path) {
    char *to = real_folder(path), *from = to && file ? real_folder(file) : NULL;
    char *way = from          ? path_between(from, to, path_name(path))
                : to && !file ? text_format("%s%s", to, path_name(path))
                              : NULL;
    free(from);
    free(to);
    return way;
}
