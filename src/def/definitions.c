// Validates the definitions of worlds, bodies, characters and filters.
#include "def/definitions.h"

#include "base/error.h"
#include "def/controller.h"

#include <math.h>

bool world_def_check(const keel_world_def *def) {
    return (def->dimensions == 2 || def->dimensions == 3 ||
            FAIL("dimensions: must be 2 or 3, not %u", def->dimensions)) &&
           vector_check("gravity", def->gravity) && range_check("tick_rate", def->tick_rate, 30, 1000) &&
           range_check("solver_rate", def->solver_rate, 60, 4000);
}

static bool water_check(const keel_body_def *def) {
    return range_check("water_density", def->water_density, 0, 1e9F) &&
           (def->water_density == 0 || (def->type == KEEL_STATIC && def->shape.kind == SHAPE_DEF_BOX) ||
            FAIL("water_density: water must be a static box")) &&
           range_check("water_drag", def->water_drag, 0, LARGEST_VALUE) && vector_check("water_flow", def->water_flow);
}

// 0 leaves the value to the shape.
static bool stated_check(const char *field, float value, float low, float high) {
    return value == 0 || (value >= low && value <= high) ||
           FAIL("%s: must be from %g to %g, or 0 to take it from the shape, not %g", field, low, high, value);
}

static bool mass_check(const keel_body_def *def, uint32_t dimensions) {
    keel_vec3 inertia = dimensions == 3 ? def->inertia : (keel_vec3){def->inertia.z, def->inertia.z, def->inertia.z};
    float least = fminf(fminf(inertia.x, inertia.y), inertia.z), most = fmaxf(fmaxf(inertia.x, inertia.y), inertia.z);
    return stated_check("mass", def->mass, 1e-9F, 1e12F) &&
           range_check("density", def->density, def->type == KEEL_DYNAMIC && def->mass == 0 ? 1e-6F : 0, 1e9F) &&
           vector_check("centre_of_mass", def->centre_of_mass) && stated_check("inertia", inertia.x, 1e-15F, 1e18F) &&
           stated_check("inertia", inertia.y, 1e-15F, 1e18F) && stated_check("inertia", inertia.z, 1e-15F, 1e18F) &&
           (most <= 1e6F * least || FAIL("inertia: give all three moments, within a million times of each other; use "
                                         "locks to stop a rotation")) &&
           rotation_check("inertia_rotation", def->inertia_rotation);
}

bool body_def_check(const keel_body_def *def, uint32_t dimensions) {
    return ((unsigned)def->type <= KEEL_KINEMATIC || FAIL("type: must be dynamic, static or kinematic")) &&
           ((unsigned)def->look <= KEEL_LOOK_GLOW || FAIL("look: must be one of keel_look")) &&
           shape_def_check(&def->shape, def->type, dimensions) && vector_check("position", def->position) &&
           rotation_check("rotation", def->rotation) && vector_check("velocity", def->velocity) &&
           vector_check("angular_velocity", def->angular_velocity) && mass_check(def, dimensions) &&
           range_check("friction", def->friction, 0, LARGEST_VALUE) &&
           range_check("restitution", def->restitution, 0, 1) &&
           range_check("rolling_resistance", def->rolling_resistance, 0, 1000) &&
           vector_check("surface_velocity", def->surface_velocity) &&
           range_check("linear_damping", def->linear_damping, 0, LARGEST_VALUE) &&
           range_check("angular_damping", def->angular_damping, 0, LARGEST_VALUE) &&
           (def->locks < 2 * KEEL_LOCK_ROTATION_Z || FAIL("locks: must be bits of keel_lock, not %#x", def->locks)) &&
           range_check("gravity_scale", def->gravity_scale, -1000, 1000) && water_check(def);
}

bool simulated_body_check(const keel_body_def *def, uint32_t dimensions) {
    keel_body_def at_rest = *def;
    at_rest.position = at_rest.velocity = at_rest.angular_velocity = (keel_vec3){0};
    return strength_check("position", def->position) && strength_check("velocity", def->velocity) &&
           strength_check("angular_velocity", def->angular_velocity) && body_def_check(&at_rest, dimensions);
}

bool character_def_check(const keel_character_def *def) {
    return (!def->model || def->model[0] || FAIL("model: name a shipped character or a file, or give NULL")) &&
           vector_check("position", def->position) &&
           range_check("heading", def->heading, -LARGEST_VALUE, LARGEST_VALUE) &&
           (!def->controller || controller_check(def->controller));
}

bool character_scale_check(keel_vec3 scale) {
    return range_check("scale", scale.x, 0.05F, 100) && range_check("scale", scale.y, 0.05F, 100) &&
           range_check("scale", scale.z, 0.05F, 100);
}

bool filter_check(const keel_filter *filter) {
    return (!filter->body.id != !filter->layers || FAIL("layers: give either a body or some layers")) &&
           range_check("mass", filter->mass, 0, 1e12F) && range_check("friction", filter->friction, 0, 1000) &&
           vector_check("launch", filter->launch);
}
