// The row for characters and their ragdolls. pose.c queues the rest of their kernels.
#include "world/world_internal.h"

static bool create(keel_world *world) {
    world->characters = characters_create(world->device, world->physics, world->skeletons, &world->def);
    return world->characters != NULL;
}

static void destroy(keel_world *world) {
    characters_destroy(world->characters);
}

static bool compile(keel_world *world) {
    return characters_compile(world->characters);
}

// This is where locomotion functions run.
static bool decide(keel_world *world) {
    CallbackScope outer = world_enter_callback(world, CALLBACK_LOCOMOTION);
    bool ok = characters_decide(world->characters, world->ids.mask);
    world_leave_callback(world, outer);
    return ok;
}

static bool enqueue(keel_world *world) {
    characters_enqueue_moves(world->characters, world->timer);
    return true;
}

static bool gather(keel_world *world) {
    characters_send(world->characters, &world->readback);
    return true;
}

static bool conclude(keel_world *world) {
    return characters_conclude(world->characters, &world->readback);
}

static void save(keel_world *world, ByteWriter *writer) {
    characters_save(world->characters, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return characters_load(world->characters, from->old->characters, from->paths, &from->state) &&
           (!world->player.id || characters_find(world->characters, world->player) || FAIL("its player is missing"));
}

static void save_cache(keel_world *world, ByteWriter *writer) {
    characters_save_cache(world->characters, writer);
}

static bool restore_cache(keel_world *world, RestoreContext *from) {
    return characters_load_cache(world->characters, &from->cache);
}

static void hash(keel_world *world, ByteWriter *writer) {
    save(world, writer);
    save_cache(world, writer);
}

const WorldSystem character_system = {"characters",
                                      create,
                                      destroy,
                                      .compile = compile,
                                      .decide = decide,
                                      .enqueue = enqueue,
                                      .gather = gather,
                                      .conclude = conclude,
                                      .tag = "CHAR",
                                      .version = 1,
                                      .save = save,
                                      .restore = restore,
                                      .save_cache = save_cache,
                                      .restore_cache = restore_cache,
                                      .hash = hash};
