// Takes a snapshot by running each system's snapshot hook.
#include "world/capture.h"

#include "world/world_internal.h"

Capture *capture_create(void) {
    Capture *capture = NEW(Capture, 1);
    for (uint32_t i = 0; capture && i < world_system_count; i++) {
        capture->memories[i] = allocate(1, world_systems[i]->snapshot_memory_size);
        if (!capture->memories[i]) {
            capture_destroy(capture);
            return NULL;
        }
    }
    return capture;
}

void capture_destroy(Capture *capture) {
    if (!capture) {
        return;
    }
    fence_wait(&capture->fence);
    fence_free(&capture->fence);
    for (uint32_t i = 0; i < world_system_count && capture->memories[i]; i++) {
        if (world_systems[i]->free_snapshot) {
            world_systems[i]->free_snapshot(capture->memories[i]);
        }
        free(capture->memories[i]);
    }
    free(capture);
}

void capture_set_debug(Capture *capture, bool is_on) {
    capture->wants_debug = is_on;
}

bool capture_begin(Capture *capture, keel_world *world) {
    fence_wait(&capture->fence);
    capture->snapshot = (Snapshot){.tick = world->tick_count,
                                   .time = keel_world_time(world),
                                   .player = (int32_t)(uint32_t)world->player.id - 1,
                                   .dimensions = world->def.dimensions};
    for (uint32_t i = 0; i < world_system_count; i++) {
        if (world_systems[i]->snapshot && !world_systems[i]->snapshot(world, capture, capture->memories[i])) {
            return false;
        }
    }
    return device_ok(world->device);
}

size_t capture_size(const Capture *capture) {
    const Snapshot *taken = &capture->snapshot;
    return sizeof *capture + taken->shape_count * sizeof(SnapshotShape) + taken->pose_count * sizeof(Pose) +
           taken->prop_count * sizeof(SnapshotProp) + taken->light_count * sizeof(SnapshotLight) +
           taken->particles.count * sizeof(Particle) + taken->particles.emitter_count * sizeof(SnapshotEmitter) +
           taken->character_count * sizeof(SnapshotCharacter) + taken->bone_count * sizeof(Affine) +
           taken->joint_count * sizeof(Joint);
}

const Snapshot *capture_finish(const Capture *capture) {
    fence_wait(&capture->fence);
    return &capture->snapshot;
}
