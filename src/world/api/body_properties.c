// The public calls that read and change what a body was defined with.
#include "def/definitions.h"
#include "world/scenery/scenery.h"

bool keel_body_get_def(keel_world *world, keel_body body, keel_body_def *def) {
    BEGIN_CALL(world, CALL_READS, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    keel_body_def result;
    if (!index || !physics_describe_body(world->physics, index, &result)) {
        return false;
    }
    result.name = names_of(&world->named_bodies, body.id);
    const WorldProp *worn = body_worn_prop(world->scenery, index);
    result.shape.reserved = worn ? worn->shape_look : 0;
    return definition_write(def, &result, "keel_body_def");
}

bool keel_body_get_mass(const keel_world *world, keel_body body, keel_mass *mass) {
    REFUSE_NULL(world, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    if (!index) {
        return false;
    }
    keel_mass result = physics_body_mass(world->physics, index);
    return definition_write(mass, &result, "keel_mass");
}

bool keel_body_get_scale(const keel_world *world, keel_body body, keel_vec3 *scale) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(scale, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    if (index) {
        *scale = physics_body_scale(world->physics, index);
    }
    return index != 0;
}

// A change to one body's definition, which is checked as a whole before any of it is applied.
typedef struct Change {
    keel_world *world;
    uint32_t index; // 0 if the body was refused
    keel_body_def def;
} Change;

typedef bool ApplyChange(Physics *physics, uint32_t index, const keel_body_def *def);

static Change begin(keel_world *world, keel_body body) {
    uint32_t index = physics_body_index(world->physics, body);
    return (Change){world, index, *physics_body_def(world->physics, index)};
}

static bool finish(const Change *change, ApplyChange *apply) {
    return change->index && simulated_body_check(&change->def, change->world->def.dimensions) &&
           apply(change->world->physics, change->index, &change->def);
}

static bool is_not_limb(const Change *change, const char *field) {
    return !physics_limb_owner(change->world->physics, change->index) ||
           FAIL("%s: a ragdoll's limb must keep its own", field);
}

// Rebuilding starts from the body's current pose and velocities.
static bool rebuild(Physics *physics, uint32_t index, const keel_body_def *def, keel_vec3 scale) {
    keel_body_def now;
    if (!physics_describe_body(physics, index, &now)) {
        return false;
    }
    now.type = def->type;
    now.shape = def->shape;
    return physics_rebuild_body(physics, index, &now, scale);
}

static bool apply_shape(Physics *physics, uint32_t index, const keel_body_def *def) {
    return rebuild(physics, index, def, (keel_vec3){1, 1, 1});
}

static bool apply_type(Physics *physics, uint32_t index, const keel_body_def *def) {
    return def->type == physics_body_type(physics, index) ||
           rebuild(physics, index, def, physics_body_scale(physics, index));
}

bool keel_body_set_shape(keel_world *world, keel_body body, keel_shape shape) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.shape = shape;
    if (!is_not_limb(&change, "shape") || !finish(&change, apply_shape)) {
        return false;
    }
    body_wear_shape(world, body, shape);
    return true;
}

bool keel_body_set_type(keel_world *world, keel_body body, keel_body_type type) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.type = type;
    return is_not_limb(&change, "type") && finish(&change, apply_type);
}

bool keel_body_set_friction(keel_world *world, keel_body body, float friction) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.friction = friction;
    return finish(&change, physics_set_material);
}

bool keel_body_set_restitution(keel_world *world, keel_body body, float restitution) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.restitution = restitution;
    return finish(&change, physics_set_material);
}

bool keel_body_set_rolling_resistance(keel_world *world, keel_body body, float rolling_resistance) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.rolling_resistance = rolling_resistance;
    return finish(&change, physics_set_material);
}

bool keel_body_set_surface_velocity(keel_world *world, keel_body body, keel_vec3 velocity) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.surface_velocity = velocity;
    return finish(&change, physics_set_material);
}

bool keel_body_set_group(keel_world *world, keel_body body, uint32_t group) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.group = group;
    return finish(&change, physics_set_material);
}

bool keel_body_set_damping(keel_world *world, keel_body body, float linear, float angular) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.linear_damping = linear;
    change.def.angular_damping = angular;
    return finish(&change, physics_set_damping_and_gravity);
}

bool keel_body_set_gravity_scale(keel_world *world, keel_body body, float gravity_scale) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.gravity_scale = gravity_scale;
    return finish(&change, physics_set_damping_and_gravity);
}

bool keel_body_set_locks(keel_world *world, keel_body body, uint32_t locks) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.locks = locks;
    change.def.lock_rotation = 0;
    return finish(&change, physics_set_mass);
}

bool keel_body_set_density(keel_world *world, keel_body body, float density) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.density = density;
    change.def.mass = 0;
    return finish(&change, physics_set_mass);
}

bool keel_body_set_mass(keel_world *world, keel_body body, float mass) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.mass = mass;
    return finish(&change, physics_set_mass);
}

bool keel_body_set_centre_of_mass(keel_world *world, keel_body body, const keel_vec3 *centre) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.has_centre_of_mass = centre != NULL;
    change.def.centre_of_mass = centre ? *centre : (keel_vec3){0};
    return is_not_limb(&change, "centre_of_mass") && finish(&change, physics_set_mass);
}

bool keel_body_set_inertia(keel_world *world, keel_body body, keel_vec3 inertia, keel_quat rotation) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    body = IMPORTED(world, body);
    Change change = begin(world, body);
    change.def.inertia = inertia;
    change.def.inertia_rotation = rotation;
    return is_not_limb(&change, "inertia") && finish(&change, physics_set_mass);
}
