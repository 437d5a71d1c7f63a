// Appends to a list that all work-items share. Cores that count one entry at a time pass the counter's cache line back
// and forth, so on a CPU a work-item saves up its entries.
#pragma once

#include "kernels/compute/kernel.cl"

#define LIST_BATCH_SIZE (ON_CPU ? 64 : 1)

// Only `count` need start at zero.
typedef struct ListBatch {
    uint count;
    uint entries[LIST_BATCH_SIZE];
} ListBatch;

// Call it before the work-item ends. The list's entries are `stride` words apart.
INLINE void flush_batch(ListBatch *batch, global uint *counter, global uint *list, uint stride) {
    uint first = batch->count ? atomic_add(counter, batch->count) : 0;
    for (uint i = 0; i < LIST_BATCH_SIZE && i < batch->count; i++) {
        list[(first + i) * stride] = batch->entries[i];
    }
    batch->count = 0;
}

INLINE void append_batched(ListBatch *batch, global uint *counter, global uint *list, uint stride, uint entry) {
    batch->entries[batch->count++ % LIST_BATCH_SIZE] = entry;
    if (batch->count == LIST_BATCH_SIZE) {
        flush_batch(batch, counter, list, stride);
    }
}
