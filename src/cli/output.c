#include "cli/output.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <errno.h>
#include <string.h>

static void print_log(keel_log_level level, const char *message, void *user) {
    (void)user;
    fprintf(stderr, "keel: %s%s\n", level == KEEL_LOG_WARNING ? "warning: " : "", message);
}

void output_show_log(bool is_shown) {
    keel_set_log(is_shown ? print_log : NULL, NULL);
}

static bool cannot_write(const char *path) {
    return FAIL("%s: cannot write it: %s", path, strerror(errno));
}

bool output_check(const char *path) {
    if (!path) {
        return true;
    }
    if (platform_is_special_file(path)) {
        // Opening a pipe only to close it would end its reader. Only a folder has a "." inside it.
        char *inside = text_format("%s/.", path);
        bool is_folder = inside && platform_is_special_file(inside);
        free(inside);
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
