// Small facts about pairs and bodies that several stages share.
#pragma once

#include "kernels/physics/math.cl"
#include "kernels/physics/tick.h"

// Why a proxy must search for pairs again.
enum { PROXY_SETTLED, PROXY_MOVED, PROXY_EDITED, PROXY_RENEWED };

// New pairs take free slots first, and then unused ones.
INLINE uint pair_end(const global Tick *tick) {
    return tick->pair_end + sub_sat(tick->found_count, tick->free_count);
}

INLINE void wake_island(global BodyNode *graph, uint body) {
    if (graph[body].activity == BODY_ASLEEP) {
        graph[graph[body].island].wake = 1;
    }
}

// Only dynamic bodies hold colours: nothing writes to the others, so any number of constraints may share one.
INLINE void release_colour(global Pair *pair, global BodyNode *graph) {
    if (pair->colour) {
        uint others = ~(1U << (pair->colour - 1));
        atomic_and(&graph[pair->body_b].colours, others);
        if (pair->flags & PAIR_BOTH_DYNAMIC) {
            atomic_and(&graph[pair->body_a].colours, others);
        }
        pair->colour = 0;
    }
}

INLINE uint class_of(const global Pair *pair) {
    return pair->joint ? 1 : 1 + min(pair->point_count, POINT_CLASSES - 1U);
}
