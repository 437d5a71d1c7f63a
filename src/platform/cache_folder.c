#include "platform/cache_folder.h"

#include "base/path.h"
#include "platform/folder.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Entry {
    char *path;
    uint64_t size;
    struct timespec last_used;
} Entry;

// Reading a file does not set its access time on every file system.
void cache_folder_note_use(const char *entry) {
    utimensat(AT_FDCWD, entry, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}, 0);
}

static int oldest_first(const void *left, const void *right) {
    struct timespec a = ((const Entry *)left)->last_used, b = ((const Entry *)right)->last_used;
    return a.tv_sec != b.tv_sec ? COMPARE(a.tv_sec, b.tv_sec) : COMPARE(a.tv_nsec, b.tv_nsec);
}

void cache_folder_trim(const char *entry, uint64_t limit) {
    const char *own_name = path_name(entry), *extension = strrchr(own_name, '.');
    char *folder = path_beside(entry, ".");
    TextList names = {0};
    Entry *others = extension && folder && folder_list(folder, &names) ? NEW(Entry, names.count) : NULL;
    uint32_t count = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; others && i < names.count; i++) {
        const char *ending = strrchr(names.items[i], '.');
        char *path = ending && strcmp(ending, extension) == 0 ? path_beside(entry, names.items[i]) : NULL;
        struct stat status;
        bool is_entry = path && lstat(path, &status) == 0 && S_ISREG(status.st_mode);
        total += is_entry ? (uint64_t)status.st_size : 0;
        if (is_entry && strcmp(names.items[i], own_name) != 0) {
            others[count++] = (Entry){path, (uint64_t)status.st_size, status.st_atim};
        } else {
            free(path);
        }
    }
    if (count) {
        qsort(others, count, sizeof *others, oldest_first);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (total > limit) {
            unlink(others[i].path);
            total -= others[i].size;
        }
        free(others[i].path);
    }
    free(others);
    text_list_free(&names);
    free(folder);
}
