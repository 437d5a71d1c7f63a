// Launches the mid-phase, which collides shapes with fine meshes. See kernels/physics/collision/mesh_group.cl.
#include "physics/physics_internal.h"

void mid_phase_reserve(Physics *physics) {
    size_t count = shape_store_has_meshes(physics->store) ? id_pool_end(&physics->shape_ids) : 1;
    buffer_reserve(physics->device, &physics->other.mesh_groups, count * sizeof(MeshGroup));
}

void mid_phase_relink(Physics *physics) {
    uint32_t pair_end = physics->next.pair_end;
    if (shape_store_has_meshes(physics->store) && pair_end > 1) {
        mid_phase_reserve(physics);
        LAUNCH(physics->program, "relink_mesh_groups", pair_end, pair_end, &physics->pair.pairs,
               &physics->proxy.proxies, &physics->other.mesh_groups);
    }
}

void mid_phase_enqueue(Physics *physics) {
    if (!shape_store_has_meshes(physics->store)) {
        return;
    }
    PairBuffers *pair = &physics->pair;
    PhysicsView view = physics_view(physics);
    uint32_t guess = bounded_guess(physics->last.stale_group_count + physics->added_count, physics->pair_capacity);
    LAUNCH(physics->program, "update_mesh_groups", guess, &physics->other.tick, &pair->pairs, &pair->built_at,
           &pair->manifolds, &physics->body.graph, COLLISION_WORLD_BUFFERS(view), &physics->other.filtered,
           &physics->events.device_events.buffer, &physics->other.mesh_groups, &pair->stale_work, &pair->free_slots);
}
