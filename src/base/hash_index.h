// A chained hash index over the items of an array that the caller owns. A chain lists its items in the order added.
#pragma once

#include "base/memory.h"

// Items are numbered from 1 here, so that 0 can end a chain.
typedef struct HashSlot {
    uint32_t first, last; // of the chain for the bucket at this place
    uint32_t next;        // after the item at this place
} HashSlot;

// Starts zeroed. Release it by freeing `slots`.
typedef struct HashIndex {
    HashSlot *slots;
    uint32_t count, capacity; // of items. The capacity is a power of two
} HashIndex;

// Makes room for this many items. If that takes more memory, the index is emptied, and they must be added again.
bool hash_index_reserve(HashIndex *index, uint32_t count);
void hash_index_clear(HashIndex *index);
// Adds the array's next item, for which there must be room.
void hash_index_add(HashIndex *index, uint64_t hash);
// Unlinks the first item of a hash's chain.
void hash_index_drop_first(HashIndex *index, uint64_t hash);
// The chain has every item with this hash, and may have others.
uint32_t hash_index_first(const HashIndex *index, uint64_t hash);

static inline uint32_t hash_index_next(const HashIndex *index, uint32_t item) {
    return index->slots[item - 1].next;
}
