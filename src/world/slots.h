// A table whose places are used again, under ids that are not.
#pragma once

#include "base/bytes.h"

// Every item starts with one.
typedef struct Slot {
    uint64_t id; // its place plus 1, and above that how often the place has been reused
    uint64_t is_alive;
} Slot;

typedef struct Slots {
    const char *kind; // for errors
    size_t item_size;
    char *items;
    uint32_t count, capacity, first_free;
} Slots;

// NULL for a free place. Items last until one is taken.
static inline void *slots_at(const Slots *slots, uint32_t place) {
    Slot *slot = (Slot *)(slots->items + place * slots->item_size);
    return slot->is_alive ? slot : NULL;
}

// For a loop over thousands of large items, which the device's work has pushed out of the cache.
static inline void slots_prefetch_after(const Slots *slots, uint32_t place) {
    enum { LEAD = 6, CACHE_LINE = 64 };
    for (size_t offset = 0; place + LEAD < slots->count && offset < slots->item_size; offset += CACHE_LINE) {
        __builtin_prefetch(slots->items + (place + LEAD) * slots->item_size + offset);
    }
}

// NULL, with the last error set, for an id that is not a live one's.
void *slots_find(const Slots *slots, uint64_t id);
// Zeroed but for its slot.
void *slots_take(Slots *slots);
void slots_release(Slots *slots, Slot *slot);

// The ids alone: the owner then saves or loads each live item. Loading is into an empty table.
void slots_save(const Slots *slots, ByteWriter *writer);
bool slots_load(Slots *slots, ByteReader *reader);
