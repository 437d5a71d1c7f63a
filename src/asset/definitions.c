#include "asset/definitions.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

// Floats resolve 6 cm at this distance, and the squares of such numbers stay finite.
static const float largest = 1e6F;
static const float smallest_size = 1e-4F;

keel_shape keel_box(float width, float height, float depth) {
    return (keel_shape){.kind = SHAPE_DEF_BOX, .size = {width, height, depth}};
}

keel_shape keel_sphere(float radius) {
    return (keel_shape){.kind = SHAPE_DEF_SPHERE, .size = {radius}};
}

keel_shape keel_capsule(float radius, float height) {
    return (keel_shape){.kind = SHAPE_DEF_CAPSULE, .size = {radius, height}};
}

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

static bool range_check(const char *field, float value, float low, float high) {
    return (value >= low && value <= high) || FAIL("%s: must be from %g to %g, not %g", field, low, high, value);
}

bool vector_check(const char *field, keel_vec3 value) {
    return range_check(field, value.x, -largest, largest) && range_check(field, value.y, -largest, largest) &&
           range_check(field, value.z, -largest, largest);
}

static bool rotation_check(const char *field, keel_quat q) {
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (length > 1e-6F && isfinite(length)) || FAIL("%s: a quaternion must be finite and not zero", field);
}

static bool size_check(const char *field, float value) {
    return range_check(field, value, smallest_size, largest);
}

static bool shape_check(const keel_shape *shape) {
    const float *size = shape->size;
    switch (shape->kind) {
    case SHAPE_DEF_BOX:
        return size_check("shape: a box's width", size[0]) && size_check("shape: a box's height", size[1]) &&
               size_check("shape: a box's depth", size[2]);
    case SHAPE_DEF_SPHERE:
        return size_check("shape: a sphere's radius", size[0]);
    case SHAPE_DEF_CAPSULE:
        return size_check("shape: a capsule's radius", size[0]) &&
               range_check("shape: a capsule's height, tip to tip", size[1], 2 * size[0], largest);
    default:
        return FAIL("shape: a body needs one, such as keel_box(1, 1, 1)");
    }
}

bool world_def_check(const keel_world_def *def) {
    return vector_check("gravity", def->gravity) && range_check("tick_rate", def->tick_rate, 30, 1000);
}

bool body_def_check(const keel_body_def *def) {
    return ((unsigned)def->type <= KEEL_KINEMATIC || FAIL("type: must be dynamic, static or kinematic")) &&
           shape_check(&def->shape) && vector_check("position", def->position) &&
           rotation_check("rotation", def->rotation) && vector_check("velocity", def->velocity) &&
           vector_check("angular_velocity", def->angular_velocity) &&
           range_check("density", def->density, def->type == KEEL_DYNAMIC ? 1e-6F : 0, 1e9F) &&
           range_check("friction", def->friction, 0, largest) && range_check("restitution", def->restitution, 0, 1);
}

bool character_def_check(const keel_character_def *def) {
    const float fastest = 1000;
    return ((def->model && def->model[0]) || FAIL("model: name a shipped character or a model file")) &&
           vector_check("position", def->position) && range_check("heading", def->heading, -largest, largest) &&
           range_check("radius", def->radius, 0.02F, 100) &&
           range_check("height", def->height, 2 * def->radius, 1000) &&
           range_check("step_height", def->step_height, 0, def->height) &&
           ((def->slope_limit >= 0 && def->slope_limit < (float)M_PI_2) ||
            FAIL("slope_limit: must be from 0 to under 90 degrees, not %g", def->slope_limit * 180 / M_PI)) &&
           range_check("walk_speed", def->walk_speed, 0, fastest) &&
           range_check("jog_speed", def->jog_speed, 0, fastest) &&
           range_check("run_speed", def->run_speed, 0, fastest) &&
           range_check("jump_height", def->jump_height, 0, 1000) &&
           range_check("coyote_time", def->coyote_time, 0, 10) && range_check("jump_buffer", def->jump_buffer, 0, 10) &&
           range_check("mass", def->mass, 1e-3F, largest);
}
