// The row for skeleton instances and the user's clips on them. pose.c queues their kernels.
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->skeletons = skeletons_create(world->device, 1 / world->def.tick_rate);
    return world->skeletons != NULL;
}

static void destroy(keel_world *world) {
    skeletons_destroy(world->skeletons);
}

static bool decide(keel_world *world, TickContext *tick) {
    (void)tick;
    skeletons_decide(world->skeletons);
    return true;
}

static bool conclude(keel_world *world, TickContext *tick) {
    (void)tick;
    skeletons_conclude(world->skeletons);
    return true;
}

static bool save(keel_world *world, ByteWriter *writer) {
    skeletons_save(world->skeletons, writer);
    return true;
}

static bool restore(keel_world *world, RestoreContext *from) {
    return skeletons_load(world->skeletons, &from->state);
}

static bool save_cache(keel_world *world, ByteWriter *writer) {
    skeletons_save_cache(world->skeletons, writer);
    return true;
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return skeletons_load_cache(world->skeletons, &from->cache);
}

// The poses stand in for the cache, whose own bytes can differ between equal worlds.
static bool hash(keel_world *world, ByteWriter *writer) {
    return save(world, writer) && skeletons_put_poses(world->skeletons, writer);
}

const WorldSystem skeleton_system = {"skeletons",
                                     create,
                                     destroy,
                                     .decide = decide,
                                     .conclude = conclude,
                                     .tag = "SKEL",
                                     .version = 1,
                                     .save = save,
                                     .restore = restore,
                                     .save_cache = save_cache,
                                     .restore_cache = restore_cache,
                                     .hash = hash};
