#include "base/file_watch.h"

#include "base/hash.h"
#include "base/platform.h"

#include <sys/stat.h>

static const double SECONDS_BETWEEN_LOOKS = 0.1;

static uint64_t stamp(char *const *paths, uint32_t count) {
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < count; i++) {
        struct stat status = {0};
        (void)stat(paths[i], &status); // a missing file stamps as zeros
        const int64_t facts[] = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, (int64_t)status.st_ino};
        hash = hash_bytes(hash, facts, sizeof facts);
    }
    return hash;
}

void file_watch_start(FileWatch *watch, char *const *paths, uint32_t count) {
    watch->taken = watch->seen = stamp(paths, count);
}

bool file_watch_changed(FileWatch *watch, char *const *paths, uint32_t count) {
    if (platform_now() < watch->next_look) {
        return false;
    }
    uint64_t before = watch->seen;
    watch->next_look = platform_now() + SECONDS_BETWEEN_LOOKS;
    watch->seen = stamp(paths, count);
    return watch->seen != watch->taken && watch->seen == before;
}
