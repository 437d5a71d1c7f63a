// The row for the morph weights that the program holds. The animator blends them with the clips', as it poses.
#include "animation/instance/morph_holds.h"
#include "world/world_internal.h"

static bool decide(keel_world *world) {
    return morph_holds_upload(world->skeletons);
}

static bool conclude(keel_world *world) {
    morph_holds_advance(world->skeletons);
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    morph_holds_save(world->skeletons, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return morph_holds_load(world->skeletons, &from->state);
}

static void hash(keel_world *world, ByteWriter *writer) {
    save(world, writer);
    morph_weights_put(world->skeletons, writer);
}

const WorldSystem morph_system = {"morphs",      .decide = decide,   .conclude = conclude,
                                  .tag = "MRPH", .version = 1,       .is_optional = true,
                                  .save = save,  .restore = restore, .hash = hash};
