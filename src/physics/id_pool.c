// Allocates runs of consecutive indices, reusing freed ones where it can.
#include "physics/id_pool.h"

#include <string.h>

static int compare_descending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a < b) - (a > b);
}

// Takes the lowest ready run of `count` indices and returns its first, or 0 if there is none.
static uint32_t reuse_run(IdPool *pool, uint32_t count) {
    uint32_t *ids = pool->returned.items;
    if (!pool->is_sorted) {
        qsort(ids, pool->ready, sizeof *ids, compare_descending);
        pool->is_sorted = true;
    }
    for (uint32_t end = pool->ready; end >= count; end--) {
        uint32_t first = ids[end - 1];
        if (ids[end - count] == first + count - 1) {
            memmove(ids + end - count, ids + end, (pool->returned.count - end) * sizeof *ids);
            pool->ready -= count;
            pool->returned.count -= count;
            return first;
        }
    }
    pool->missing_run = count;
    return 0;
}

uint32_t id_pool_take_run(IdPool *pool, uint32_t count) {
    if (count == 1) {
        return id_pool_take(pool);
    }
    bool may_reuse = count > 1 && pool->ready >= count && (!pool->missing_run || count < pool->missing_run);
    uint32_t first = may_reuse ? reuse_run(pool, count) : 0;
    if (!first) {
        first = pool->highest + 1;
        pool->highest += count;
    }
    return first;
}
