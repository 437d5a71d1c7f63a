// The public calls on bodies. They check arguments and keep names, and the physics module does the rest.
#include "def/definitions.h"
#include "world/scenery/scenery.h"

keel_body keel_body_add(keel_world *world, const keel_body_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_body){0});
    keel_body_def def = KEEL_BODY_DEFAULTS;
    char *name = NULL;
    if (!definition_read(&def, given, "keel_body_def") || !names_prepare(&world->named_bodies, def.name, &name)) {
        return (keel_body){0};
    }
    keel_body body =
        body_def_check(&def, world->def.dimensions) ? physics_add_body(world->physics, &def) : (keel_body){0};
    if (!body.id) {
        error_prefix("body %s", def.name ? def.name : "definition");
    }
    names_add(&world->named_bodies, name, body.id);
    if (body.id && def.shape.reserved) {
        body_wear_shape(world, body, def.shape);
    }
    return EXPORTED(world, body);
}

bool keel_body_remove(keel_world *world, keel_body body) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    if (!index || !physics_remove_body(world->physics, index)) {
        return false;
    }
    names_remove(&world->named_bodies, body.id);
    return true;
}

keel_body keel_body_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_body){0});
    return (keel_body){id_export(&world->ids, names_find(&world->named_bodies, name, "body"))};
}

bool keel_body_exists(const keel_world *world, keel_body body) {
    REFUSE_NULL(world, false);
    body = IMPORTED(world, body);
    return physics_has_body(world->physics, body);
}

const char *keel_body_name(const keel_world *world, keel_body body) {
    REFUSE_NULL(world, NULL);
    body = IMPORTED(world, body);
    const char *name = names_of(&world->named_bodies, body.id);
    return name || !physics_body_index(world->physics, body) ? name : "";
}

uint64_t keel_body_user_data(const keel_world *world, keel_body body) {
    REFUSE_NULL(world, 0);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index ? physics_user_data(world->physics, index) : 0;
}

bool keel_body_set_user_data(keel_world *world, keel_body body, uint64_t user_data) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    if (index) {
        physics_set_user_data(world->physics, index, user_data);
    }
    return index != 0;
}

bool keel_body_get(keel_world *world, keel_body body, keel_body_state *state) {
    BEGIN_CALL(world, CALL_READS, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    keel_body_state result = KEEL_BODY_STATE;
    return index && queries_get_body(world->queries, index, &result) &&
           definition_write(state, &result, "keel_body_state");
}

bool keel_body_set_velocity(keel_world *world, keel_body body, keel_vec3 velocity, keel_vec3 angular_velocity) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && vector_check("velocity", velocity) && vector_check("angular_velocity", angular_velocity) &&
           physics_set_velocity(world->physics, index, velocity, angular_velocity);
}

bool keel_body_set_pose(keel_world *world, keel_body body, keel_vec3 position, keel_quat rotation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && vector_check("position", position) && rotation_check("rotation", rotation) &&
           physics_set_pose(world->physics, index, position, rotation);
}

bool keel_body_move_to(keel_world *world, keel_body body, keel_vec3 position, keel_quat rotation, float seconds) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && vector_check("position", position) && rotation_check("rotation", rotation) &&
           range_check("seconds", seconds, 0, LARGEST_VALUE) &&
           physics_move_to(world->physics, index, position, rotation, seconds);
}

bool keel_body_set_scale(keel_world *world, keel_body body, keel_vec3 scale) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && physics_set_scale(world->physics, index, scale);
}

bool keel_body_set_layers(keel_world *world, keel_body body, uint32_t layers, uint32_t collides_with) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && physics_set_layers(world->physics, index, layers, collides_with);
}

static bool push(keel_world *world, keel_body body, PushKind kind, keel_vec3 linear, const keel_vec3 *point,
                 keel_vec3 angular) {
    uint32_t index = physics_body_index(world->physics, body);
    return index && strength_check(kind == PUSH_FORCE ? "force" : "impulse", linear) &&
           (!point || vector_check("point", *point)) &&
           strength_check(kind == PUSH_FORCE ? "torque" : "angular_impulse", angular) &&
           physics_push(world->physics, index, kind, linear, point, angular);
}

bool keel_body_apply_impulse(keel_world *world, keel_body body, keel_vec3 impulse, const keel_vec3 *point,
                             keel_vec3 angular_impulse) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    return push(world, body, PUSH_IMPULSE, impulse, point, angular_impulse);
}

bool keel_body_apply_force(keel_world *world, keel_body body, keel_vec3 force, const keel_vec3 *point,
                           keel_vec3 torque) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    return push(world, body, PUSH_FORCE, force, point, torque);
}
