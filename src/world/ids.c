// The process's list of the tags that its worlds have.
#include "world/ids.h"

#include "platform/thread.h"

static Mutex lock = MUTEX_START;
static uint32_t users[ID_TAG_COUNT];

// The bits are reversed, so that the first tags flip the bits that a generation reaches last.
static uint64_t mask_of(uint32_t tag) {
    uint64_t mask = 0;
    for (int bit = 0; bit < ID_TAG_BITS; bit++) {
        mask = mask << 1 | (tag >> bit & 1);
    }
    return mask << ID_TAG_SHIFT;
}

// With more worlds than tags, they are shared.
WorldIds world_ids_open(void) {
    mutex_lock(&lock);
    uint32_t tag = 0;
    for (uint32_t other = 1; users[tag] && other < ID_TAG_COUNT; other++) {
        tag = users[other] < users[tag] ? other : tag;
    }
    users[tag] += 2; // as the tag, and as the first tag
    mutex_unlock(&lock);
    return (WorldIds){tag, tag, mask_of(tag), mask_of(tag), false};
}

void world_ids_close(const WorldIds *ids) {
    mutex_lock(&lock);
    users[ids->tag]--;
    users[ids->first_tag]--;
    mutex_unlock(&lock);
}

void world_ids_adopt(WorldIds *ids, uint32_t tag) {
    mutex_lock(&lock);
    users[ids->tag]--;
    users[tag]++;
    mutex_unlock(&lock);
    ids->tag = tag;
    ids->mask = mask_of(tag);
}
