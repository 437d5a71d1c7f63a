#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): dladdr needs it
#include "base/platform.h"

#include "base/file.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double platform_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_sleep(double seconds) {
    if (seconds > 0) {
        time_t whole = (time_t)seconds;
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
    }
}

bool platform_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool platform_is_special_file(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool platform_make_folder(const char *path) {
    char *partial = text_format("%s/", path);
    bool ok = partial != NULL;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = mkdir(partial, 0777) == 0 || errno == EEXIST ||
             FAIL("%s: cannot make the folder: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return ok;
}

char *platform_temporary_name(const char *path) {
    static atomic_uint serial;
    return text_format("%s.%ld-%u.tmp", path, (long)getpid(), atomic_fetch_add(&serial, 1));
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

char *platform_cache_folder(const char *kind) {
    static const char *const roots[][2] = {{"KEEL_CACHE", ""}, {"XDG_CACHE_HOME", "/keel"}, {"HOME", "/.cache/keel"}};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        const char *root = variable(roots[i][0]);
        if (root) {
            char *folder = text_format("%s%s/%s", root, roots[i][1], kind);
            if (folder && platform_make_folder(folder)) {
                return folder;
            }
            free(folder);
            return NULL;
        }
    }
    error_set("there is no cache folder: set KEEL_CACHE or HOME");
    return NULL;
}

static char *asset_near(const char *binary, const char *name) {
    static const char *const folders[] = {"assets", "../share/keel/assets"};
    char *real = realpath(binary, NULL);
    char *path = NULL;
    for (size_t i = 0; real && !path && i < COUNT_OF(folders); i++) {
        path = text_format("%.*s%s/%s", (int)(path_name(real) - real), real, folders[i], name);
        if (path && !platform_is_file(path)) {
            free(path);
            path = NULL;
        }
    }
    free(real);
    return path;
}

char *platform_asset_path(const char *name) {
    const char *folder = variable("KEEL_ASSETS");
    if (folder) {
        return text_format("%s/%s", folder, name);
    }
    static const char in_this_library = 0;
    Dl_info library;
    char *path = asset_near("/proc/self/exe", name);
    if (!path && dladdr(&in_this_library, &library)) {
        path = asset_near(library.dli_fname, name);
    }
    if (!path) {
        error_set("cannot find the asset %s: set KEEL_ASSETS to Keel's assets folder", name);
    }
    return path;
}
