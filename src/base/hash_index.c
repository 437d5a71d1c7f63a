#include "base/hash_index.h"

#include <string.h>

// The multiplication spreads keys that differ only in a few bits, such as ids.
static HashSlot *bucket_of(const HashIndex *index, uint64_t hash) {
    return &index->slots[((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (index->capacity - 1)];
}

bool hash_index_reserve(HashIndex *index, uint32_t count) {
    if (count <= index->capacity) {
        return true;
    }
    uint64_t capacity = 8;
    while (capacity < count) {
        capacity *= 2;
    }
    HashSlot *slots = capacity <= UINT32_MAX || FAIL("too many items to index") ? NEW(HashSlot, capacity) : NULL;
    if (slots) {
        free(index->slots);
        *index = (HashIndex){slots, 0, (uint32_t)capacity};
    }
    return slots != NULL;
}

void hash_index_clear(HashIndex *index) {
    if (index->count) {
        memset(index->slots, 0, index->capacity * sizeof *index->slots);
    }
    index->count = 0;
}

void hash_index_add(HashIndex *index, uint64_t hash) {
    HashSlot *bucket = bucket_of(index, hash);
    *(bucket->first ? &index->slots[bucket->last - 1].next : &bucket->first) = ++index->count;
    bucket->last = index->count;
}

void hash_index_drop_first(HashIndex *index, uint64_t hash) {
    HashSlot *bucket = bucket_of(index, hash);
    bucket->first = hash_index_next(index, bucket->first);
}

uint32_t hash_index_first(const HashIndex *index, uint64_t hash) {
    return index->count ? bucket_of(index, hash)->first : 0;
}
