// Allocates table indices from 1. A freed index is not reused until the tick ends, by which time no pair refers to it.
#pragma once

#include "base/memory.h"

// Starts zeroed.
typedef struct IdPool {
    uint32_t highest;
    ARRAY(uint32_t) returned;
    uint32_t ready; // how many of those, from the start, may be used again
    // Cached by this tick's searches for runs. It only saves time, so it need not be saved.
    bool is_sorted;       // the ready indices are in descending order
    uint32_t missing_run; // no free run is this long; 0 if unknown
} IdPool;

static inline bool id_pool_has_room(const IdPool *pool, uint32_t count, uint32_t most) {
    return (uint64_t)pool->highest - pool->returned.count + count <= most;
}

// After this succeeds, taking `count` indices and returning any number cannot fail.
static inline bool id_pool_reserve(IdPool *pool, uint32_t count) {
    return ARRAY_RESERVE(pool->returned, (size_t)pool->highest + count);
}

static inline uint32_t id_pool_take(IdPool *pool) {
    if (pool->ready == 0) {
        return ++pool->highest;
    }
    uint32_t id = pool->returned.items[--pool->ready];
    pool->returned.items[pool->ready] = pool->returned.items[--pool->returned.count];
    return id;
}

// Allocates `count` consecutive indices, and returns the first.
uint32_t id_pool_take_run(IdPool *pool, uint32_t count);

static inline void id_pool_return(IdPool *pool, uint32_t id) {
    pool->returned.items[pool->returned.count++] = id;
}

static inline void id_pool_end_tick(IdPool *pool) {
    pool->ready = pool->returned.count;
    pool->is_sorted = false;
    pool->missing_run = 0;
}

// One past the highest index, and so the size of a table for them.
static inline uint32_t id_pool_end(const IdPool *pool) {
    return pool->highest + 1;
}
