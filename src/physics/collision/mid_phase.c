// Launches the mid-phase, which collides shapes with fine meshes. See kernels/physics/collision/mesh_group.cl.
#include "kernels/physics/collision/mesh_cells.h"
#include "physics/physics_internal.h"

enum { SPARE_SPLITS = 4 };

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

void mid_phase_make_room(Physics *physics, const Tick *halted) {
    uint32_t count = 0;
    for (uint32_t level = 0; level < SPLIT_LEVELS; level++) {
        count += halted->split_counts[level];
        physics->split_levels = MAX(physics->split_levels, halted->split_counts[level] ? level + 1 : 0);
    }
    Buffer *splits = &physics->other.splits;
    if (count * sizeof(CellSplit) > splits->size) {
        buffer_free(splits); // they last only one tick, so nothing need be copied
        buffer_reserve(physics->device, splits, (count + count / 2 + SPARE_SPLITS) * sizeof(CellSplit));
    }
}

#define MID_PHASE_BUFFERS(physics, view)                                                                               \
    &(physics)->other.tick, &(physics)->pair.pairs, &(physics)->pair.built_at, &(physics)->pair.manifolds,             \
        &(physics)->body.graph, COLLISION_WORLD_BUFFERS(view), &(physics)->other.filtered,                             \
        &(physics)->events.device_events.buffer, &(physics)->other.mesh_groups, &(physics)->pair.stale_work,           \
        &(physics)->pair.free_slots, &(physics)->other.splits

void mid_phase_enqueue(Physics *physics) {
    if (!shape_store_has_meshes(physics->store)) {
        return;
    }
    PhysicsView view = physics_view(physics);
    uint32_t last_level = physics->split_levels,
             split_room = (uint32_t)(physics->other.splits.size / sizeof(CellSplit));
    uint32_t groups = bounded_guess(physics->last.stale_group_count + physics->added_count, physics->pair_capacity);
    for (uint32_t level = 0; level <= last_level; level++) {
        LAUNCH(physics->program, "update_mesh_groups", level ? split_room * CELLS_PER_SPLIT : groups,
               MID_PHASE_BUFFERS(physics, view), level, last_level, split_room);
    }
    for (uint32_t level = last_level; level-- > 0;) {
        LAUNCH(physics->program, "merge_mesh_cells", split_room, MID_PHASE_BUFFERS(physics, view), level);
    }
}
