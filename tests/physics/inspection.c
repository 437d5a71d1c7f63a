#include "tests/physics/inspection.h"

static void *copy_of(const Physics *physics, const Buffer *buffer) {
    void *copy = allocate(buffer->size, 1);
    assert_ok(copy && buffer_read(physics->device, buffer, 0, copy, buffer->size));
    return copy;
}

Inspection inspect(keel_world *world) {
    Physics *physics = world->physics;
    assert_ok(physics_apply_edits(physics));
    return (Inspection){.physics = physics,
                        .tick = physics->last,
                        .body_end = physics_body_end(physics),
                        .proxy_end = id_pool_end(&physics->proxy_ids),
                        .pair_end = physics->next.pair_end,
                        .free_count = physics->next.free_count,
                        .poses = copy_of(physics, &physics->body.poses),
                        .motions = copy_of(physics, &physics->body.motions),
                        .graph = copy_of(physics, &physics->body.graph),
                        .shapes = copy_of(physics, &physics->shapes.buffer),
                        .proxies = copy_of(physics, &physics->proxy.proxies),
                        .nodes = copy_of(physics, &physics->other.nodes),
                        .pairs = copy_of(physics, &physics->pair.pairs),
                        .manifolds = copy_of(physics, &physics->pair.manifolds),
                        .awake = copy_of(physics, &physics->body.awake),
                        .leaf_of = copy_of(physics, &physics->proxy.leaf_of),
                        .free_slots = copy_of(physics, &physics->pair.free_slots),
                        .constraint_pairs = copy_of(physics, &physics->pair.constraint_pairs)};
}

void inspection_free(Inspection *seen) {
    void *copies[] = {seen->poses,   seen->motions, seen->graph,      seen->shapes,
                      seen->proxies, seen->nodes,   seen->pairs,      seen->manifolds,
                      seen->awake,   seen->leaf_of, seen->free_slots, seen->constraint_pairs};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        free(copies[i]);
    }
}
