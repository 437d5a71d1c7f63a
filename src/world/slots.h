// A slot map: indices are reused, but ids are not, because each has a generation.
#pragma once

#include "base/bytes.h"

// Every item starts with one.
typedef struct Slot {
    uint64_t id; // the index plus 1, with the generation in the high 32 bits
    uint64_t is_alive;
} Slot;

typedef struct Slots {
    const char *kind; // for errors
    size_t item_size;
    char *items;
    uint32_t count, capacity, first_free;
} Slots;

// NULL for a free slot. The pointer is valid until the next slots_take.
static inline void *slots_at(const Slots *slots, uint32_t index) {
    Slot *slot = (Slot *)(slots->items + index * slots->item_size);
    return slot->is_alive ? slot : NULL;
}

// Prefetches a later item. A CPU device's kernels evict these large items from the cache every tick.
static inline void slots_prefetch_after(const Slots *slots, uint32_t index) {
    enum { LEAD = 6, CACHE_LINE = 64 };
    for (size_t offset = 0; index + LEAD < slots->count && offset < slots->item_size; offset += CACHE_LINE) {
        __builtin_prefetch(slots->items + (index + LEAD) * slots->item_size + offset);
    }
}

// NULL, with the last error set, unless the id is a live item's.
void *slots_find(const Slots *slots, uint64_t id);
// Allocates an item, zeroed except for its Slot.
void *slots_take(Slots *slots);
void slots_release(Slots *slots, Slot *slot);
// Undoes the last slots_take, so that a call that fails uses up no id.
void slots_untake(Slots *slots, Slot *slot);

// These cover only the ids: the owner then saves or loads each live item. Loading needs an empty table.
void slots_save(const Slots *slots, ByteWriter *writer);
bool slots_load(Slots *slots, ByteReader *reader);
