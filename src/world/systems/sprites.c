// The row for sprites, tile maps and the pixel camera. Its snapshot also has the NPCs' sprites.
#include "world/capture_internal.h"
#include "world/state.h"

static bool create(keel_world *world) {
    world->sprites = sprites_create();
    return world->sprites != NULL;
}

static void destroy(keel_world *world) {
    sprites_destroy(world->sprites);
}

static bool conclude(keel_world *world, TickContext *tick) {
    sprites_conclude(world, tick->timer);
    return true;
}

static bool restore(keel_world *world, RestoreContext *from) {
    return sprites_load(world, from->old->sprites, &from->state);
}

static bool snapshot(keel_world *world, Capture *capture, void *memory) {
    return sprites_capture(world, memory, &capture->snapshot.sprites);
}

static void free_snapshot(void *memory) {
    sprite_capture_free(memory);
}

const WorldSystem sprite_system = {"sprites",
                                   create,
                                   destroy,
                                   .conclude = conclude,
                                   .tag = "SPRT",
                                   .version = 1,
                                   .save = sprites_save,
                                   .restore = restore,
                                   .snapshot = snapshot,
                                   .free_snapshot = free_snapshot,
                                   .snapshot_memory_size = sizeof(SpriteCapture)};
