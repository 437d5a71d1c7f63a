#include "io/file_watch.h"

#include "platform/platform.h"

static const double POLL_SECONDS = 0.1;

static uint64_t stamp(const FileWatch *watch, uint32_t first, uint32_t end) {
    uint64_t sum = 0;
    for (uint32_t i = first; i < end; i++) {
        sum += platform_file_stamp(watch->files.items[i]);
    }
    return sum;
}

bool file_watch_changed(FileWatch *watch) {
    if (platform_now() < watch->next_poll) {
        return false;
    }
    uint64_t before = watch->seen;
    watch->next_poll = platform_now() + POLL_SECONDS;
    watch->seen = stamp(watch, 0, watch->stamped);
    return watch->seen != watch->taken && watch->seen == before;
}

bool file_watch_take(FileWatch *watch) {
    uint64_t before = watch->taken;
    watch->taken = watch->seen = stamp(watch, 0, watch->stamped);
    return watch->taken != before;
}

void file_watch_adopt(FileWatch *watch) {
    watch->taken += stamp(watch, watch->stamped, watch->files.count);
    watch->seen = watch->taken;
    watch->stamped = watch->files.count;
}

void file_watch_free(FileWatch *watch) {
    text_list_free(&watch->files);
}
