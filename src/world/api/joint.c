// The public calls on joints. They check arguments and keep names, and the physics module does the rest.
#include "def/definitions.h"
#include "world/world_internal.h"

keel_joint keel_joint_add(keel_world *world, const keel_joint_def *given) {
    REFUSE_NULL(world, (keel_joint){0});
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    char *name = NULL;
    if (!definition_read(&def, given, "keel_joint_def") || !names_prepare(&world->joint_names, def.name, &name)) {
        return (keel_joint){0};
    }
    keel_joint joint = joint_def_check(&def) ? physics_add_joint(world->physics, &def) : (keel_joint){0};
    if (!joint.id) {
        error_prefix("joint %s", def.name ? def.name : "definition");
    }
    names_add(&world->joint_names, name, joint.id);
    return joint;
}

bool keel_joint_remove(keel_world *world, keel_joint joint) {
    REFUSE_NULL(world, false);
    uint32_t index = physics_joint_index(world->physics, joint);
    if (!index || !physics_remove_joint(world->physics, index)) {
        return false;
    }
    names_remove(&world->joint_names, joint.id);
    return true;
}

keel_joint keel_joint_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_joint){0});
    const Names *names = &world->joint_names;
    for (const Named *named = names->items; name && named < names->items + names->count; named++) {
        if (strcmp(named->name, name) == 0 && physics_joint_id(world->physics, (uint32_t)named->id).id == named->id) {
            return (keel_joint){named->id};
        }
    }
    error_set("no joint is named \"%s\"", name ? name : "");
    return (keel_joint){0};
}

bool keel_joint_set_motor(keel_world *world, keel_joint joint, float speed, float force) {
    REFUSE_NULL(world, false);
    uint32_t index = physics_joint_index(world->physics, joint);
    return index && motor_check(speed, force) && physics_set_motor(world->physics, index, speed, force);
}
