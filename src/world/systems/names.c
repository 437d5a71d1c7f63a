// The row for the names of bodies, joints and characters.
#include "world/world_internal.h"

static void destroy(keel_world *world) {
    names_free(&world->named_bodies);
    names_free(&world->joint_names);
    names_free(&world->character_names);
}

// A joint that broke, or was removed with a body, keeps its name until the next tick, so that its event can be named.
static bool decide(keel_world *world) {
    Names *names = &world->joint_names;
    for (uint32_t i = 0; i < names->list.count; i++) {
        const Named *named = &names->list.items[i];
        if (named->name && physics_joint_id(world->physics, (uint32_t)named->id).id != named->id) {
            names_remove(names, named->id);
        }
    }
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    names_save(&world->named_bodies, writer);
    names_save(&world->joint_names, writer);
    names_save(&world->character_names, writer);
}

static bool restore(keel_world *world, RestoreContext *from) {
    return names_load(&world->named_bodies, &from->state) && names_load(&world->joint_names, &from->state) &&
           names_load(&world->character_names, &from->state);
}

const WorldSystem names_system = {"names",      .destroy = destroy, .decide = decide,  .tag = "NAME",
                                  .version = 1, .save = save,       .restore = restore};
