// Cuts the awake list into independent batches, at slots that no constraint spans. A CPU core then takes a batch
// through every solver step while it is in cache, with no barriers. The cuts depend only on the constraint graph.
#pragma once

#include "kernels/physics/solver/constraint_order.cl"

#define BATCH_BODIES (DIMENSIONS == 3 ? 512 : 1024)
#define MIN_BATCHED_BODIES 512
// A constraint that spans more slots than this is taken to mean a heap, which cannot be cut.
#define MAX_CONSTRAINT_SPAN 256

typedef struct Batches {
    uint largest; // the arena size that the largest batch needs, or NO_INDEX if batching is off
} Batches;

// After the header comes a bit for each slot that a constraint spans, which therefore may not start a batch.
#define SPANNED(batches) ((global uint *)((batches) + 1))

// A multiple of four, to divide evenly among a few cores.
INLINE uint batch_count(const global Tick *tick) {
    return ON_CPU && tick->awake_count >= MIN_BATCHED_BODIES ? divide_up(tick->awake_count, 4 * BATCH_BODIES) * 4 : 0;
}

INLINE void clear_batches(const global Tick *tick, global Batches *batches) {
    FOR_EACH (word, ON_CPU ? words_per_class(tick) : 0) {
        SPANNED(batches)[word] = 0;
        if (word == 0) {
            batches->largest = batch_count(tick) ? 0 : NO_INDEX;
        }
    }
}

INLINE void mark_spanned_slots(global Batches *batches, const global Pair *pair, const global BodyNode *graph) {
    if (!ON_CPU || batches->largest == NO_INDEX || !graph[pair->body_a].slot) {
        return;
    }
    uint a = graph[pair->body_a].slot, b = graph[pair->body_b].slot, first = min(a, b) + 1, last = max(a, b);
    if (last - first > MAX_CONSTRAINT_SPAN) {
        batches->largest = NO_INDEX;
        return;
    }
    for (uint word = first / 32; word <= last / 32; word++) {
        uint bits =
            (word == first / 32 ? ~0U << first % 32 : ~0U) & (word == last / 32 ? ~0U >> (31 - last % 32) : ~0U);
        if (bits & ~SPANNED(batches)[word]) {
            atomic_or(SPANNED(batches) + word, bits);
        }
    }
}

// The first cut in this batch's even share of the slots, or NO_INDEX.
INLINE uint batch_start(const global Tick *tick, const global Batches *batches, uint batch) {
    uint count = batch_count(tick), slot = 1 + batch * (ulong)tick->awake_count / count;
    if (batch == count) {
        return slot;
    }
    for (uint last = (batch + 1) * (ulong)tick->awake_count / count; slot <= last; slot = (slot | 31) + 1) {
        uint cuts = ~SPANNED(batches)[slot / 32] >> slot % 32;
        if (cuts) {
            return min(slot + lowest_bit(cuts), tick->awake_count + 1);
        }
    }
    return NO_INDEX;
}

// A batch's arena holds its colour table, its pair list and its constraints. Sizes are counted in constraints here.
#define COLOUR_TABLE_SIZE LANES

INLINE uint pair_list_size(uint places) {
    return divide_up(places, CONSTRAINT_WORDS(DIMENSIONS) * LANES) * LANES;
}

INLINE uint places_in_batch(const global Tick *tick, Owners owners, uint first, uint end) {
    uint places = 0;
    for (uint colour = 0; colour < tick->colour_limit; colour++) {
        uint count = 0;
        for (uint row = colour * POINT_CLASSES; row < (colour + 1) * POINT_CLASSES; row++) {
            count += owners_before(owners, row, end) - owners_before(owners, row, first);
        }
        places += divide_up(count, LANES) * LANES;
    }
    return places;
}

// Finds the largest arena. Arenas reuse the memory of the whole constraint list, and at least two must fit there.
INLINE void measure_batches(const global Tick *tick, global Batches *batches, Owners owners) {
    FOR_EACH (batch, batches->largest == NO_INDEX ? 0 : batch_count(tick)) {
        uint first = batch_start(tick, batches, batch), end = batch_start(tick, batches, batch + 1), arena = NO_INDEX;
        if (first != NO_INDEX && end != NO_INDEX) {
            uint places = places_in_batch(tick, owners, first, end);
            arena = COLOUR_TABLE_SIZE + pair_list_size(places) + places;
        }
        atomic_max(&batches->largest, arena <= owners.before[owner_word_count(tick)] / 2 ? arena : NO_INDEX);
    }
}
