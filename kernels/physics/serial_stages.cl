// Runs several small stages in one launch on a CPU, where a launch costs as much as a pass over thousands of pairs.
// Each needs a grid of one work-group, whose first work-item then gets all of every FOR_EACH. The results are the same.
#pragma once

#include "kernels/physics/sleep.cl"
#include "kernels/physics/solver/colouring.cl"

#if ON_CPU

// An exclusive prefix sum, with the total after it.
INLINE void scan_serially(global uint *values, uint count) {
    uint sum = 0;
    for (uint i = 0; i < count; i++) {
        uint value = values[i];
        values[i] = sum, sum += value;
    }
    values[count] = sum;
}

KERNEL list_awake_serially(global Tick *tick, const global uint *moving, global BodyNode *graph, global Motion *motions,
                           global uint *is_awake, global uint *awake) {
    if (IS_FIRST_ITEM && tick->bodies_to_list) {
        wake_bodies(tick, moving, graph, motions, is_awake);
        scan_serially(is_awake, tick->bodies_to_list);
        list_awake(tick, moving, is_awake, graph, awake);
    }
}

KERNEL count_owners_serially(global Tick *tick, const global uint *owners, global uint *owner_counts) {
    if (IS_FIRST_ITEM && graph_is_changing(tick)) {
        count_owners(tick, owners, owner_counts);
        scan_serially(owner_counts, tick->owner_words);
    }
}

KERNEL colour_serially(global Tick *tick, global Pair *pairs, global BodyNode *graph, const global uint *awake,
                       global uint *pending, global uint *owners, global uint *owner_counts,
                       global uint *constraint_pairs, global Batches *batches, const global uint *dormant) {
    if (IS_FIRST_ITEM && graph_is_changing(tick)) {
        begin_colouring(tick, pairs, graph, awake, pending, owners, batches, dormant);
        for (uint round = 0; round < COLOUR_ROUNDS; round++) {
            colour_round(tick, round, pairs, graph, pending, 0, 1);
        }
        mark_owners(tick, pairs, graph, owners, batches, dormant);
        count_owners_serially(tick, owners, owner_counts);
        place_constraints(tick, pairs, graph, owners, owner_counts, constraint_pairs, batches, dormant);
    }
}

#endif
