#include "base/range_pool.h"

#include <string.h>

static void remove_gap(RangePool *pool, uint32_t index) {
    Range *gap = &pool->gaps.items[index];
    memmove(gap, gap + 1, (--pool->gaps.count - index) * sizeof *gap);
}

bool range_pool_take(RangePool *pool, size_t count, uint32_t *first) {
    if (count > UINT32_MAX - pool->end) {
        return false;
    }
    *first = pool->end;
    for (uint32_t i = 0; count && i < pool->gaps.count; i++) {
        Range *gap = &pool->gaps.items[i];
        if (gap->count >= count || gap->first + gap->count == pool->end) {
            *first = gap->first;
            if (gap->count > count) {
                *gap = (Range){gap->first + (uint32_t)count, gap->count - (uint32_t)count};
            } else {
                remove_gap(pool, i);
            }
            break;
        }
    }
    pool->end = MAX(pool->end, *first + (uint32_t)count);
    return true;
}

void range_pool_give(RangePool *pool, uint32_t first, uint32_t count) {
    if (count == 0 || !ARRAY_RESERVE(pool->gaps, (size_t)pool->gaps.count + 1)) {
        return;
    }
    Range *gaps = pool->gaps.items;
    uint32_t place = pool->gaps.count++;
    for (; place > 0 && gaps[place - 1].first > first; place--) {
        gaps[place] = gaps[place - 1];
    }
    gaps[place] = (Range){first, count};
    if (place + 1 < pool->gaps.count && first + count == gaps[place + 1].first) {
        gaps[place].count += gaps[place + 1].count;
        remove_gap(pool, place + 1);
    }
    if (place > 0 && gaps[place - 1].first + gaps[place - 1].count == first) {
        gaps[place - 1].count += gaps[place].count;
        remove_gap(pool, place);
    }
}
