#include "cli/output.h"

#include "platform/folder.h"
#include "platform/platform.h"

#include <errno.h>
#include <string.h>

static bool cannot_write(const char *path) {
    return FAIL("%s: cannot write it: %s", path, strerror(errno));
}

bool output_check(const char *path) {
    if (!path) {
        return true;
    }
    if (platform_is_special_file(path)) {
        // Opening a pipe only to close it would end its reader.
        bool is_folder = folder_exists(path);
        errno = EISDIR;
        return !is_folder || cannot_write(path);
    }
    bool existed = platform_is_file(path);
    FILE *file = fopen(path, "ab");
    if (!file) {
        return cannot_write(path);
    }
    fclose(file);
    return existed || remove(path) == 0 || cannot_write(path);
}

FILE *output_open(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) {
        cannot_write(path);
    }
    return file;
}

bool output_flush(FILE *file, const char *path) {
    return (fflush(file) == 0 && !ferror(file)) || cannot_write(path);
}

bool output_close(FILE *file, const char *path) {
    return fclose(file) == 0 || cannot_write(path);
}
