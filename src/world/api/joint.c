// The public calls on joints. They check arguments and keep names, and the physics module does the rest.
#include "def/definitions.h"
#include "world/world_internal.h"

keel_joint keel_joint_add(keel_world *world, const keel_joint_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_joint){0});
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    char *name = NULL;
    if (!definition_read(&def, given, "keel_joint_def") || !names_prepare(&world->joint_names, def.name, &name)) {
        return (keel_joint){0};
    }
    def.body_a = IMPORTED(world, def.body_a);
    def.body_b = IMPORTED(world, def.body_b);
    keel_joint joint = joint_def_check(&def) ? physics_add_joint(world->physics, &def) : (keel_joint){0};
    if (!joint.id) {
        error_prefix("joint %s", def.name ? def.name : "definition");
    }
    names_add(&world->joint_names, name, joint.id);
    return EXPORTED(world, joint);
}

bool keel_joint_remove(keel_world *world, keel_joint joint) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    joint = IMPORTED(world, joint);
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
    for (const Named *named = NULL; (named = names_next(names, name, named));) {
        if (physics_joint_id(world->physics, (uint32_t)named->id).id == named->id) {
            return (keel_joint){id_export(&world->ids, named->id)};
        }
    }
    error_set("no joint is named \"%s\"", name ? name : "");
    return (keel_joint){0};
}

const char *keel_joint_name(const keel_world *world, keel_joint joint) {
    REFUSE_NULL(world, NULL);
    joint = IMPORTED(world, joint);
    // A joint that has just broken still has its name, for its event.
    const char *name = names_of(&world->joint_names, joint.id);
    return name || !physics_joint_index(world->physics, joint) ? name : "";
}

bool keel_joint_exists(const keel_world *world, keel_joint joint) {
    REFUSE_NULL(world, false);
    joint = IMPORTED(world, joint);
    return physics_joint_index(world->physics, joint) != 0;
}

static uint32_t list(const keel_world *world, uint32_t body, keel_joint *ids, uint32_t capacity) {
    uint32_t count = physics_list_joints(world->physics, body, ids, ids ? capacity : 0);
    for (uint32_t i = 0; ids && i < MIN(count, capacity); i++) {
        ids[i] = EXPORTED(world, ids[i]);
    }
    return count;
}

uint32_t keel_joint_list(const keel_world *world, keel_joint *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    return list(world, 0, ids, capacity);
}

uint32_t keel_joint_list_of(const keel_world *world, keel_body body, keel_joint *ids, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index ? list(world, index, ids, capacity) : 0;
}

bool keel_joint_get(keel_world *world, keel_joint joint, keel_joint_state *state) {
    BEGIN_CALL(world, CALL_READS, false);
    joint = IMPORTED(world, joint);
    uint32_t index = physics_joint_index(world->physics, joint);
    keel_joint_state result;
    return index && physics_get_joint(world->physics, index, &result) &&
           definition_write(state, &result, "keel_joint_state");
}

static bool current_def(const keel_world *world, keel_joint joint, keel_joint_def *def) {
    uint32_t index = physics_joint_index(world->physics, joint);
    if (index) {
        *def = physics_joint_def(world->physics, index);
    }
    return index != 0;
}

bool keel_joint_get_def(const keel_world *world, keel_joint joint, keel_joint_def *def) {
    REFUSE_NULL(world, false);
    joint = IMPORTED(world, joint);
    keel_joint_def result;
    if (!current_def(world, joint, &result)) {
        return false;
    }
    result.name = names_of(&world->joint_names, joint.id);
    result.body_a = EXPORTED(world, result.body_a);
    result.body_b = EXPORTED(world, result.body_b);
    return definition_write(def, &result, "keel_joint_def");
}

uint64_t keel_joint_user_data(const keel_world *world, keel_joint joint) {
    REFUSE_NULL(world, 0);
    joint = IMPORTED(world, joint);
    return physics_joint_user_data(world->physics, joint);
}

bool keel_joint_set_user_data(keel_world *world, keel_joint joint, uint64_t user_data) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    uint32_t index = physics_joint_index(world->physics, joint);
    if (index) {
        physics_set_joint_user_data(world->physics, index, user_data);
    }
    return index != 0;
}

// The joint exists.
static bool change(keel_world *world, keel_joint joint, const keel_joint_def *def) {
    return joint_def_check(def) &&
           physics_change_joint(world->physics, physics_joint_index(world->physics, joint), def);
}

static bool has_setting(const keel_joint_def *def, uint32_t key, const char *field) {
    return JOINT_DEF_TYPES[def->type].keys & key ||
           FAIL("%s: a %s joint has none", field, JOINT_DEF_TYPES[def->type].name);
}

bool keel_joint_change(keel_world *world, keel_joint joint, const keel_joint_def *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def old;
    if (!current_def(world, joint, &old)) {
        return false;
    }
    keel_joint_def def = old;
    if (!definition_read(&def, given, "keel_joint_def") ||
        !(def.type == old.type || FAIL("type: a joint's type cannot change"))) {
        return false;
    }
    def.anchor = old.anchor, def.anchor_b = old.anchor_b, def.axis = old.axis, def.axle = old.axle;
    def.has_frames = old.has_frames, def.frame_a = old.frame_a, def.frame_b = old.frame_b;
    def.user_data = old.user_data;
    def.length = def.length < 0 ? old.length : def.length;
    return change(world, joint, &def);
}

bool keel_joint_set_limits(keel_world *world, keel_joint joint, float lower, float upper) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def) || !has_setting(&def, JOINT_KEY_LIMITS, "limits")) {
        return false;
    }
    def.lower = lower, def.upper = upper;
    return change(world, joint, &def);
}

bool keel_joint_set_spring(keel_world *world, keel_joint joint, float hertz, float damping) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def)) {
        return false;
    }
    def.spring_hertz = hertz, def.spring_damping = damping;
    return change(world, joint, &def);
}

bool keel_joint_set_motor(keel_world *world, keel_joint joint, float speed, float force) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def)) {
        return false;
    }
    def.motor_speed = speed, def.motor_force = force;
    return change(world, joint, &def);
}

bool keel_joint_set_brake(keel_world *world, keel_joint joint, float brake) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def) || !has_setting(&def, JOINT_KEY_MOTOR, "brake")) {
        return false;
    }
    def.brake = brake;
    return change(world, joint, &def);
}

bool keel_joint_set_target(keel_world *world, keel_joint joint, float target) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def) || !has_setting(&def, JOINT_KEY_TARGET | JOINT_KEY_LENGTH, "target")) {
        return false;
    }
    *(def.type == KEEL_DISTANCE ? &def.length : &def.target) = target;
    return range_check("target", target, def.type == KEEL_DISTANCE ? 0 : -LARGEST_VALUE, LARGEST_VALUE) &&
           change(world, joint, &def);
}

bool keel_joint_set_target_rotation(keel_world *world, keel_joint joint, keel_quat rotation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def) || !has_setting(&def, JOINT_KEY_TARGET_ROTATION, "target_rotation")) {
        return false;
    }
    def.target_rotation = rotation;
    return change(world, joint, &def);
}

bool keel_joint_set_steering(keel_world *world, keel_joint joint, float steering) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    joint = IMPORTED(world, joint);
    keel_joint_def def;
    if (!current_def(world, joint, &def) || !has_setting(&def, JOINT_KEY_WHEEL, "steering")) {
        return false;
    }
    def.steering = steering;
    return change(world, joint, &def);
}
