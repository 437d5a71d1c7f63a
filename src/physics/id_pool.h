// Hands out table indices from 1. A returned index rests until the next tick, by which time no pair names it.
#pragma once

#include "base/memory.h"

// Starts zeroed.
typedef struct IdPool {
    uint32_t highest;
    ARRAY(uint32_t) returned;
    uint32_t ready; // how many of those, from the start, may be used again
    // What this tick's searches for runs have learnt. It only saves time, so it need not be saved.
    bool is_sorted;       // the ready ones, from high to low
    uint32_t lacking_run; // no run is this long; 0 if unknown
} IdPool;

static inline bool id_pool_has_room(const IdPool *pool, uint32_t count, uint32_t most) {
    return (uint64_t)pool->highest - pool->returned.count + count <= most;
}

// Afterwards, taking this many, and returning any, cannot fail.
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

// The first of `count` indices in a row.
uint32_t id_pool_take_run(IdPool *pool, uint32_t count);

static inline void id_pool_return(IdPool *pool, uint32_t id) {
    pool->returned.items[pool->returned.count++] = id;
}

static inline void id_pool_end_tick(IdPool *pool) {
    pool->ready = pool->returned.count;
    pool->is_sorted = false;
    pool->lacking_run = 0;
}

// The size of a table that these indices fit.
static inline uint32_t id_pool_end(const IdPool *pool) {
    return pool->highest + 1;
}
