// Applies one of a scene's changes to a body, through the public calls.
#include "world/script_runner.h"
#include "world/world_internal.h"

static bool change_mass(keel_world *world, keel_body body, const keel_body_def *def, uint32_t keys) {
    return (!(keys & CHANGE_MASS) || ((def->density == 0 || keel_body_set_density(world, body, def->density)) &&
                                      keel_body_set_mass(world, body, def->mass))) &&
           (!(keys & CHANGE_CENTRE) || keel_body_set_centre_of_mass(world, body, &def->centre_of_mass)) &&
           (!(keys & CHANGE_INERTIA) || keel_body_set_inertia(world, body, def->inertia, def->inertia_rotation)) &&
           (!(keys & CHANGE_LOCKS) || keel_body_set_locks(world, body, def->locks)) &&
           (!(keys & CHANGE_DAMPING) ||
            keel_body_set_damping(world, body, def->linear_damping, def->angular_damping)) &&
           (!(keys & CHANGE_GRAVITY) || keel_body_set_gravity_scale(world, body, def->gravity_scale));
}

static bool change_material(keel_world *world, keel_body body, const keel_body_def *def, uint32_t keys) {
    return (!(keys & CHANGE_FRICTION) || keel_body_set_friction(world, body, def->friction)) &&
           (!(keys & CHANGE_RESTITUTION) || keel_body_set_restitution(world, body, def->restitution)) &&
           (!(keys & CHANGE_ROLLING) || keel_body_set_rolling_resistance(world, body, def->rolling_resistance)) &&
           (!(keys & CHANGE_SURFACE) || keel_body_set_surface_velocity(world, body, def->surface_velocity)) &&
           (!(keys & CHANGE_GROUP) || keel_body_set_group(world, body, def->group)) &&
           (!(keys & CHANGE_LAYERS) || keel_body_set_layers(world, body, def->layers, def->collides_with));
}

// A static body accepts any shape and mass, so a body becomes static first, and any other type last.
bool script_change_body(keel_world *world, keel_body body, const SceneBodyChange *change) {
    const keel_body_def *def = &change->def;
    uint32_t keys = change->keys;
    return (!(keys & CHANGE_TYPE && def->type == KEEL_STATIC) || keel_body_set_type(world, body, def->type)) &&
           (!(keys & CHANGE_SHAPE) || keel_body_set_shape(world, body, def->shape)) &&
           change_mass(world, body, def, keys) && change_material(world, body, def, keys) &&
           (!(keys & CHANGE_TYPE) || keel_body_set_type(world, body, def->type)) &&
           (!(keys & CHANGE_TARGET) || keel_body_move_to(world, body, def->position, def->rotation, change->seconds));
}

bool script_reset_body(keel_world *world, keel_body body, const keel_body_def *def, ThingChange what) {
    const uint32_t type_keys =
        CHANGE_TYPE | CHANGE_SHAPE | CHANGE_MASS | CHANGE_LOCKS | CHANGE_DAMPING | CHANGE_GRAVITY | CHANGE_LAYERS;
    SceneBodyChange change = {*def, .keys = (what & THING_RETYPED ? type_keys : 0) |
                                            (what & THING_RESHAPED ? CHANGE_SHAPE : 0) |
                                            (what & THING_RELAYERED ? CHANGE_LAYERS : 0)};
    if ((what & THING_RETYPED && !keel_body_set_type(world, body, KEEL_STATIC)) ||
        !script_change_body(world, body, &change)) {
        return false;
    }
    return !(what & (THING_RETYPED | THING_PLACED)) ||
           (keel_body_set_pose(world, body, def->position, def->rotation) &&
            (physics_body_type(world->physics, (uint32_t)body.id) == KEEL_STATIC ||
             keel_body_set_velocity(world, body, def->velocity, def->angular_velocity)));
}
