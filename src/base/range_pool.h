// Allocates runs of consecutive items in a table, by first fit, and reuses those that are given back.
#pragma once

#include "base/memory.h"

typedef struct Range {
    uint32_t first, count;
} Range;

// Starts zeroed. Release it by freeing `gaps.items`.
typedef struct RangePool {
    ARRAY(Range) gaps; // in order, and never adjacent
    uint32_t end;      // of the table, which never shrinks
} RangePool;

// False, with no error set, if the table would outgrow 32 bits.
bool range_pool_take(RangePool *pool, size_t count, uint32_t *first);
// If there is no memory to note it in, the run is never reused.
void range_pool_give(RangePool *pool, uint32_t first, uint32_t count);
