// A copy of the physics' device buffers between two ticks.
#pragma once

#include "physics/physics_internal.h"
#include "tests/physics/fixture.h"

typedef struct Inspection {
    const Physics *physics; // for the host's records, which are not copied
    Tick tick;              // the last tick's header
    uint32_t body_end, proxy_end, pair_end, free_count;
    Pose *poses;
    Motion *motions;
    BodyNode *graph;
    Shape *shapes;
    Proxy *proxies;
    BvhNode *nodes;
    Pair *pairs;
    void *manifolds; // for manifold_at
    uint32_t *awake, *leaf_of, *free_slots, *constraint_pairs;
} Inspection;

// Applies the pending edits first.
Inspection inspect(keel_world *world);
void inspection_free(Inspection *copy);

static inline bool inspected_is_live(const Inspection *copy, uint32_t proxy) {
    return copy->physics->proxies.items[proxy].shape != 0;
}

static inline uint32_t inspected_body(const Inspection *copy, uint32_t proxy) {
    return copy->shapes[copy->proxies[proxy].shape].body;
}

static inline bool inspected_is_dynamic(const Inspection *copy, uint32_t body) {
    return physics_body_type(copy->physics, body) == KEEL_DYNAMIC;
}
