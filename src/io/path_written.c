#include "io/path_written.h"

#include "base/path.h"
#include "io/text.h"
#include "platform/folder.h"
#include "platform/platform.h"

#include <limits.h>
#include <string.h>
#include <unicode/uchar.h>

static bool exists(const char *path) {
    return platform_is_file(path) || platform_is_special_file(path);
}

// By Unicode's rules, whatever the program's own locale.
static bool differs_only_in_case(const char *a, const char *b) {
    for (;;) {
        UChar32 from_a = text_next_character(&a), from_b = text_next_character(&b);
        if (from_a <= 0 || u_tolower(from_a) != u_tolower(from_b)) {
            return from_a == 0 && from_b == 0;
        }
    }
}

// Counts the files whose names match the path's last part but for case. The caller frees `variant`, the first of them.
static uint32_t find_case_variants(const char *path, char **variant) {
    char *folder = path_beside(path, ".");
    TextList names = {0};
    uint32_t count = 0;
    *variant = NULL;
    if (folder && folder_exists(folder) && folder_list(folder, &names)) {
        for (uint32_t i = 0; i < names.count; i++) {
            if (differs_only_in_case(names.items[i], path_name(path)) && count++ == 0) {
                *variant = path_beside(path, names.items[i]);
            }
        }
    }
    text_list_free(&names);
    free(folder);
    return count;
}

// Takes ownership of the path. Only the part from `start` on was typed by the user, so only that is corrected.
static char *correct_case(char *path, size_t start) {
    for (bool is_found = true; is_found && path && start < strlen(path);) {
        size_t end = start + strcspn(path + start, "/");
        char *part = text_format("%.*s", (int)end, path), *variant = NULL;
        is_found = part && (end == 0 || exists(part) || (find_case_variants(part, &variant) == 1 && variant));
        if (is_found && variant) {
            char *corrected = text_format("%s%s", variant, path + end);
            free(path);
            path = corrected;
            end = strlen(variant);
        }
        free(variant);
        free(part);
        start = end + 1;
    }
    return path;
}

char *path_written(const char *file, const char *written) {
    char *portable = text_copy(written);
    if (!portable) {
        return NULL;
    }
    use_forward_slashes(portable);
    char *path = path_beside(file, portable);
    size_t length = strlen(portable);
    free(portable);
    return path && length < PATH_MAX && !exists(path) ? correct_case(path, strlen(path) - length) : path;
}

char *path_to_write(const char *file, const char *path) {
    char *way = path_relative(file, path);
    const char *fault = !way                 ? NULL
                        : strchr(way, '\\')  ? "has a backslash, which Keel's files read as a slash"
                        : !text_is_utf8(way) ? "is not UTF-8, as Keel's files are"
                                             : NULL;
    if (fault) {
        error_set("%s: its path %s: rename it", path, fault);
        free(way);
        return NULL;
    }
    return way;
}

static bool is_ambiguous(const char *path) {
    char *part = text_copy(path), *variant = NULL;
    uint32_t count = 0;
    for (char *slash = part; slash && count < 2 && !exists(part);) {
        count = find_case_variants(part, &variant);
        free(variant);
        slash = strrchr(part, '/');
        if (slash) {
            *slash = '\0';
        }
    }
    free(part);
    return count >= 2;
}

static const char *likely_cause(const char *path) {
    if (strpbrk(path, "\b\f\n\r\t")) {
        return "a single backslash starts an escape such as \\n: write / instead";
    }
    if (strstr(path, ":/")) {
        return "it starts with a Windows drive or a URL: make it relative to the file that names it";
    }
    if (strlen(path) < PATH_MAX && is_ambiguous(path)) {
        return "several names differ from it only in letter case: write one exactly";
    }
    return "a path is absolute, or relative to the file that names it";
}

bool path_require_file(const char *path) {
    if (platform_is_file(path)) {
        return true;
    }
    return exists(path) ? FAIL("%s is a folder, a device, a pipe or a broken link, and not a file", path)
                        : FAIL("there is no file %s (%s)", path, likely_cause(path));
}
