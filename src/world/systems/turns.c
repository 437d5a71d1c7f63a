// The row for the turns that the program gives to bones. The animator applies them as it poses.
#include "animation/instance/bone_turns.h"
#include "world/world_internal.h"

static bool decide(keel_world *world) {
    return bone_turns_upload(world->skeletons);
}

static bool conclude(keel_world *world) {
    bone_turns_advance(world->skeletons);
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    bone_turns_save(world->skeletons, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return bone_turns_load(world->skeletons, &from->state);
}

const WorldSystem turn_system = {"turns",      .decide = decide,    .conclude = conclude, .tag = "TURN",
                                 .version = 1, .is_optional = true, .save = save,         .restore = restore};
