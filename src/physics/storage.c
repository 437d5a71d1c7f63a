// Grows and frees the device's buffers.
#include "physics/physics_internal.h"

#include <inttypes.h>

enum { MAX_PAIRS = 1 << 28 };
// Up to this many pairs each get room for a constraint, so that a small world halts once to grow, not twice.
enum { FEW_PAIRS = 2048 };

static void reserve(Physics *physics, Buffer *buffer, size_t count, size_t size) {
    buffer_reserve(physics->device, buffer, count * size);
}

// Growing copies a buffer, which in a large world takes many ticks' time. So one that was just loaded has room to
// spare.
static void reserve_more(Physics *physics, Buffer *buffer, size_t count, size_t size) {
    if (count * size > buffer->size) {
        reserve(physics, buffer, count + count / 16, size);
    }
}

void storage_fit_bodies(Physics *physics) {
    size_t bodies = id_pool_end(&physics->body_ids), proxies = id_pool_end(&physics->proxy_ids);
    // One extra entry holds the total of a prefix sum.
    size_t slots = physics->moving.count + 1;
    size_t row_size = (physics->dimensions == 3 ? 8 : 4) * sizeof(float);
    BodyBuffers *body = &physics->body;
    reserve_more(physics, &body->poses, bodies, sizeof(Pose));
    reserve_more(physics, &body->motions, bodies, sizeof(Motion));
    _Static_assert(sizeof(RestRow) == sizeof(Rest), "kernels index this table by both types");
    reserve_more(physics, &body->rests, bodies, sizeof(Rest));
    reserve_more(physics, &body->loads, bodies, sizeof(Load));
    reserve_more(physics, &body->graph, bodies, sizeof(BodyNode));
    reserve_more(physics, &body->strains, bodies, sizeof(BodyStrain));
    reserve_more(physics, &body->demands, slots, sizeof(IslandDemand));
    reserve_more(physics, &body->is_awake, slots, sizeof(uint32_t));
    reserve_more(physics, &body->awake, slots, sizeof(uint32_t));
    reserve_more(physics, &body->time_lost, slots, sizeof(uint32_t));
    reserve_more(physics, &body->listed, physics->lanes == 1 ? slots : 1, sizeof(ListedBody));
    reserve_more(physics, &body->parents, slots, sizeof(uint32_t));
    reserve_more(physics, &body->inverse_masses, slots, 8 * sizeof(float));
    Buffer *rows[] = {&body->velocities, &body->unconstrained, &body->external_deltas, &body->displacements,
                      &body->overflow_deltas};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        reserve_more(physics, rows[i], slots, row_size);
    }
    size_t owner_words = (slots / 32 + 1) * MAX_COLOURS * POINT_CLASSES + 1;
    reserve_more(physics, &physics->other.owners, owner_words, sizeof(uint32_t));
    reserve_more(physics, &physics->other.owner_counts, owner_words, sizeof(uint32_t));
    reserve_more(physics, &physics->other.batches, slots / 32 + 2, sizeof(uint32_t));

    ProxyBuffers *proxy = &physics->proxy;
    reserve_more(physics, &proxy->proxies, proxies, sizeof(Proxy));
    reserve_more(physics, &proxy->searched, proxies, sizeof(Proxy));
    reserve_more(physics, &proxy->moved, proxies, sizeof(uint32_t));
    reserve_more(physics, &proxy->sensor_links, physics->next.reports & SHAPE_SENSOR ? proxies : 1,
                 sizeof(SensorLinks));
    reserve_more(physics, &proxy->leaf_of, proxies, sizeof(uint32_t));
    reserve_more(physics, &physics->masses.buffer, physics->masses.count, sizeof(Mass));
    reserve_more(physics, &physics->shapes.buffer, physics->shapes.count, sizeof(Shape));
    mid_phase_reserve(physics);
}

bool storage_fit_pairs(Physics *physics, uint64_t needed) {
    uint32_t limit = physics->pair_limit ? MIN(physics->pair_limit, MAX_PAIRS) : MAX_PAIRS;
    if (needed > limit) {
        return FAIL("this tick needs room for %" PRIu64 " contacts, but contact_limit is %u; nothing has moved", needed,
                    limit);
    }
    bool is_first = physics->pair_capacity == 0;
    uint64_t with_headroom = is_first ? needed : needed + MAX(needed / 8, MIN(needed, 1024));
    physics->pair_capacity = MAX(physics->pair_capacity, (uint32_t)MIN(with_headroom, limit));

    // Slot 0 is the null pair, SIMD loads read to the end of their block, and each colour is padded to a whole block.
    uint32_t width = BLOCK_WIDTH(physics->lanes);
    size_t slots = round_up(physics->pair_capacity + 1, width), constraint_slots = slots + (MAX_COLOURS + 1) * width;
    PairBuffers *pair = &physics->pair;
    buffer_free(&pair->constraints);
    // To keep peak memory low, the largest table grows first, and its old copy is freed before the others grow.
    reserve(physics, &pair->manifolds, slots, MANIFOLD_SIZE(physics->dimensions));
    device_finish(physics->device);
    reserve(physics, &pair->pairs, slots, sizeof(Pair));
    reserve(physics, &pair->built_at, slots, sizeof(Pose));
    reserve(physics, &pair->free_slots, slots + 1, sizeof(uint32_t));
    reserve(physics, &pair->found, slots, 2 * sizeof(uint32_t));
    reserve(physics, &pair->dormant, divide_up(lane_groups(physics, (uint32_t)slots), PAIR_RUN(physics->lanes)),
            sizeof(uint32_t));

    reserve(physics, &pair->constraint_pairs, constraint_slots, sizeof(uint32_t));
    uint32_t touching = is_first ? physics->pair_capacity : MIN(physics->pair_capacity, FEW_PAIRS);
    return storage_fit_constraints(physics, touching + (MAX_COLOURS + 1) * width);
}

bool storage_fit_constraints(Physics *physics, uint32_t needed) {
    Buffer *constraints = &physics->pair.constraints;
    uint32_t *room = &physics->next.constraint_room;
    *room = round_up(MAX(*room, needed + needed / 8), BLOCK_WIDTH(physics->lanes));
    // Constraints last only one tick, so the old buffer is freed before the new one is allocated.
    buffer_free(constraints);
    device_finish(physics->device);
    reserve(physics, constraints, *room, CONSTRAINT_WORDS(physics->dimensions) * sizeof(float));
    return device_ok(physics->device);
}

static void free_all(void *group, size_t size) {
    Buffer *buffers = group;
    for (size_t i = 0; i < size / sizeof(Buffer); i++) {
        buffer_free(&buffers[i]);
    }
}

void storage_free(Physics *physics) {
    free_all(&physics->body, sizeof physics->body);
    free_all(&physics->proxy, sizeof physics->proxy);
    free_all(&physics->pair, sizeof physics->pair);
    free_all(&physics->other, sizeof physics->other);
}
