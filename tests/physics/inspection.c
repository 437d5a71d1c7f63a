// Reads the physics' device buffers.
#include "tests/physics/inspection.h"

static void *read_buffer(const Physics *physics, const Buffer *buffer) {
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
                        .poses = read_buffer(physics, &physics->body.poses),
                        .motions = read_buffer(physics, &physics->body.motions),
                        .graph = read_buffer(physics, &physics->body.graph),
                        .shapes = read_buffer(physics, &physics->shapes.buffer),
                        .proxies = read_buffer(physics, &physics->proxy.proxies),
                        .nodes = read_buffer(physics, &physics->other.nodes),
                        .pairs = read_buffer(physics, &physics->pair.pairs),
                        .manifolds = read_buffer(physics, &physics->pair.manifolds),
                        .awake = read_buffer(physics, &physics->body.awake),
                        .leaf_of = read_buffer(physics, &physics->proxy.leaf_of),
                        .free_slots = read_buffer(physics, &physics->pair.free_slots),
                        .constraint_pairs = read_buffer(physics, &physics->pair.constraint_pairs)};
}

void inspection_free(Inspection *copy) {
    void *copies[] = {copy->poses,   copy->motions, copy->graph,      copy->shapes,
                      copy->proxies, copy->nodes,   copy->pairs,      copy->manifolds,
                      copy->awake,   copy->leaf_of, copy->free_slots, copy->constraint_pairs};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        free(copies[i]);
    }
}
