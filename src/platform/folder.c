#include "platform/folder.h"

#include "base/path.h"
#include "platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

char *folder_real_name(const char *path) {
    char *real = platform_real_path(path);
    char *name = text_copy(path_name(real ? real : path));
    free(real);
    return name;
}

bool folder_list(const char *path, TextList *names) {
    DIR *folder = opendir(path);
    if (!folder) {
        return FAIL("%s: cannot open it: %s", path, strerror(errno));
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        ok = entry->d_name[0] == '.' || text_list_take(names, text_copy(entry->d_name));
    }
    closedir(folder);
    return ok;
}

void folder_sync_parent(const char *path) {
    char *parent = text_format("%s/..", path);
    int folder = parent ? open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    free(parent);
}
