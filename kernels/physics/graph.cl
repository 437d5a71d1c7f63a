// Helpers for the constraint graph, whose nodes are bodies and whose edges are pairs.
#pragma once

#include "kernels/physics/math.cl"
#include "kernels/physics/tick.h"

// Why a proxy must query the BVH for pairs again.
enum { PROXY_UNCHANGED, PROXY_MOVED, PROXY_EDITED, PROXY_RENEWED };

// New pairs take free slots first, and then unused ones.
INLINE uint pair_end(const global Tick *tick) {
    return tick->pair_end + sub_sat(tick->found_count, tick->free_count);
}

// Where a run of pairs ends, or 0 if the narrow phase found it all asleep and no body has woken since.
INLINE uint awake_run_end(const global Tick *tick, const global uint *dormant, uint run, uint end) {
    return tick->bodies_to_list || tick->review_pairs || !dormant[run] ? min(end, (run + 1) * PAIR_RUN(LANES) * LANES)
                                                                       : 0;
}

// Visits each slot below `end` that may have an awake body, after the narrow phase.
#define FOR_AWAKE_PAIRS(slot, tick, dormant, end)                                                                      \
    FOR_EACH (run, divide_up(end, PAIR_RUN(LANES) * LANES))                                                            \
        for (uint slot = run * PAIR_RUN(LANES) * LANES, run_stop = awake_run_end(tick, dormant, run, end);             \
             slot < run_stop; slot++)

// `entry` is two proxies, or a joint and 0. Halts the tick if the pair tables are full.
INLINE void append_new_pair(global Tick *tick, global uint2 *found, uint2 entry) {
    uint place = atomic_inc(&tick->found_count);
    if (place < tick->pair_room) {
        found[place] = entry;
    } else {
        tick->halt = HALT_FOR_PAIRS;
    }
}

INLINE void wake_island(global BodyNode *graph, uint body) {
    if (graph[body].activity == BODY_ASLEEP) {
        graph[graph[body].island].wake = 1;
    }
}

// Only dynamic bodies and kinematic proxies hold colours. The solver never writes to the others, so any number of
// constraints may share one.
INLINE void release_colour(global Pair *pair, global BodyNode *graph) {
    if (pair->colour) {
        uint others = ~(1U << (pair->colour - 1));
        atomic_and(&graph[pair->body_b].colours, others);
        if (pair->flags & PAIR_MOVES_BOTH) {
            atomic_and(&graph[pair->body_a].colours, others);
        }
        pair->colour = 0;
    }
}

// A colour's constraints are laid out by falling class: contacts with the most points first, and joints last.
INLINE uint constraint_class(const global Pair *pair) {
    return pair->joint ? 1 : 1 + min(pair->point_count, POINT_CLASSES - 1U);
}
