#include "def/definitions.h"

#include "base/error.h"
#include "def/controller.h"

#include <math.h>
#include <string.h>

static const float largest = LARGEST_VALUE;

static bool copy_sized(void *to, const void *from, const void *callers, const void *ours, const char *type_name) {
    if (!callers) {
        return FAIL("the %s is NULL", type_name);
    }
    uint32_t size = *(const uint32_t *)callers, our_size = *(const uint32_t *)ours;
    if (size <= sizeof size) {
        return FAIL("%s.size is %u: start from its defaults", type_name, size);
    }
    if (size > our_size) {
        return FAIL("%s.size is %u, but this Keel knows %u bytes: start from its defaults, or use a newer Keel",
                    type_name, size, our_size);
    }
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
    return true;
}

bool definition_read(void *defaults, const void *given, const char *type_name) {
    return copy_sized(defaults, given, given, defaults, type_name);
}

bool definition_write(void *given, const void *result, const char *type_name) {
    return copy_sized(given, result, given, result, type_name);
}

bool definitions_write(void *given, uint32_t capacity, const void *results, uint32_t count, const char *type_name) {
    for (size_t i = 0; i < count && i < capacity; i++) {
        if (!given) {
            return FAIL("the %s is NULL", type_name);
        }
        uint32_t size = *(const uint32_t *)given;
        char *item = (char *)given + i * size;
        if (!copy_sized(item, (const char *)results + i * *(const uint32_t *)results, given, results, type_name)) {
            return false;
        }
        memcpy(item, &size, sizeof size);
    }
    return true;
}

bool range_check(const char *field, float value, float low, float high) {
    return (value >= low && value <= high) || FAIL("%s: must be from %g to %g, not %g", field, low, high, value);
}

static bool components_check(const char *field, keel_vec3 value, float most) {
    return range_check(field, value.x, -most, most) && range_check(field, value.y, -most, most) &&
           range_check(field, value.z, -most, most);
}

bool vector_check(const char *field, keel_vec3 value) {
    return components_check(field, value, largest);
}

bool strength_check(const char *field, keel_vec3 value) {
    return components_check(field, value, largest * largest * largest);
}

bool rotation_check(const char *field, keel_quat rotation) {
    const keel_quat q = rotation;
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (length > 1e-6F && isfinite(length)) || FAIL("%s: a quaternion must be finite and not zero", field);
}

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
           range_check("water_drag", def->water_drag, 0, largest) && vector_check("water_flow", def->water_flow);
}

bool body_def_check(const keel_body_def *def, uint32_t dimensions) {
    return ((unsigned)def->type <= KEEL_KINEMATIC || FAIL("type: must be dynamic, static or kinematic")) &&
           ((unsigned)def->look <= KEEL_LOOK_GLOW || FAIL("look: must be one of keel_look")) &&
           shape_def_check(&def->shape, def->type, dimensions) && vector_check("position", def->position) &&
           rotation_check("rotation", def->rotation) && vector_check("velocity", def->velocity) &&
           vector_check("angular_velocity", def->angular_velocity) &&
           range_check("density", def->density, def->type == KEEL_DYNAMIC ? 1e-6F : 0, 1e9F) &&
           range_check("friction", def->friction, 0, largest) && range_check("restitution", def->restitution, 0, 1) &&
           range_check("linear_damping", def->linear_damping, 0, largest) &&
           range_check("angular_damping", def->angular_damping, 0, largest) &&
           range_check("gravity_scale", def->gravity_scale, -1000, 1000) && water_check(def);
}

bool character_def_check(const keel_character_def *def) {
    return (!def->model || def->model[0] || FAIL("model: name a shipped character or a file, or give NULL")) &&
           vector_check("position", def->position) && range_check("heading", def->heading, -largest, largest) &&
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

bool motor_check(float speed, float force) {
    return range_check("motor_speed", speed, -largest, largest) && range_check("motor_force", force, 0, KEEL_NO_LIMIT);
}

// The angle of a joint is only known within one turn.
static bool limits_check(const keel_joint_def *def) {
    bool turns = def->type == KEEL_HINGE || def->type == KEEL_BALL;
    bool is_limited = def->lower > -KEEL_NO_LIMIT || def->upper < KEEL_NO_LIMIT;
    return range_check("lower", def->lower, -KEEL_NO_LIMIT, KEEL_NO_LIMIT) &&
           (def->upper >= def->lower || FAIL("upper: must not be below the lower limit")) &&
           range_check("upper", def->upper, def->lower, KEEL_NO_LIMIT) &&
           (!turns || !is_limited || def->upper - def->lower < 2 * (float)M_PI ||
            FAIL("upper: an angle needs both limits, less than a full turn apart")) &&
           (def->cone >= 0 || FAIL("cone: must not be negative"));
}

bool joint_def_check(const keel_joint_def *def) {
    return ((def->type >= KEEL_WELD && def->type <= KEEL_BALL) ||
            FAIL("type: must be weld, distance, hinge, slider or ball")) &&
           vector_check("anchor", def->anchor) && vector_check("anchor_b", def->anchor_b) &&
           vector_check("axis", def->axis) && range_check("length", def->length, -largest, largest) &&
           limits_check(def) && range_check("spring_hertz", def->spring_hertz, 0, largest) &&
           range_check("spring_damping", def->spring_damping, 0, largest) &&
           motor_check(def->motor_speed, def->motor_force) &&
           range_check("break_force", def->break_force, 0, KEEL_NO_LIMIT) &&
           range_check("break_torque", def->break_torque, 0, KEEL_NO_LIMIT);
}
