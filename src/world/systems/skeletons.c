// The row for skeleton instances and the user's clips on them. pose.c queues their kernels.
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->skeletons = skeletons_create(world->device, 1 / world->def.tick_rate);
    return world->skeletons != NULL;
}

static void destroy(keel_world *world) {
    skeletons_destroy(world->skeletons);
}

static bool compile(keel_world *world) {
    return animator_compile(world->device);
}

// Writes the user's clips over the controls, so it comes after the instances' owners have decided.
static bool decide(keel_world *world) {
    SkeletonSystem *system = world->skeletons;
    skeletons_sweep(system); // no sooner, since the last tick's events point into the rigs
    for (uint32_t i = 0; i < system->instances.count; i++) {
        clip_player_fill(&system->instances.items[i].clips, system->dt, &system->controls.items[i]);
        system->controls.items[i].flags |= system->instances.items[i].sockets.busy_arms * POSE_BUSY_ARM;
    }
    return true;
}

static bool conclude(keel_world *world) {
    for (uint32_t i = 0; i < world->skeletons->instances.count; i++) {
        SkeletonInstance *instance = &world->skeletons->instances.items[i];
        clip_player_advance(&instance->clips, world->skeletons->dt);
        instance->is_posed = instance->is_used;
    }
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    skeletons_save(world->skeletons, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return skeletons_load(world->skeletons, from->paths, &from->state);
}

static void save_cache(keel_world *world, ByteWriter *writer) {
    skeletons_save_cache(world->skeletons, writer);
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return skeletons_load_cache(world->skeletons, &from->cache);
}

// The poses stand in for the cache, whose own bytes can differ between equal worlds.
static void hash(keel_world *world, ByteWriter *writer) {
    save(world, writer);
    skeletons_put_poses(world->skeletons, writer);
}

const WorldSystem skeleton_system = {"skeletons",
                                     create,
                                     destroy,
                                     .compile = compile,
                                     .decide = decide,
                                     .conclude = conclude,
                                     .tag = "SKEL",
                                     .version = 2,
                                     .save = save,
                                     .restore = restore,
                                     .save_cache = save_cache,
                                     .restore_cache = restore_cache,
                                     .hash = hash};
