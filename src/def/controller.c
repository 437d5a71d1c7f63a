// Validates a keel_controller, and reads one from JSON.
#include "def/controller.h"

#include "base/error.h"
#include "base/memory.h"
#include "def/range.h"
#include "io/json_fields.h"

#include <math.h>
#include <string.h>

typedef struct Limit {
    const char *name;
    size_t offset;
    float low, high;
} Limit;

// The plain float fields, as X(member, low, high). Each is a key in files, and is checked against its range.
#define NUMBER_FIELDS(X)                                                                                               \
    X(radius, 0.02F, 100)                                                                                              \
    X(height, 0.04F, 1000)                                                                                             \
    X(crouch_height, 0, 1000)                                                                                          \
    X(step_height, 0, 1000)                                                                                            \
    X(mass, 1e-3F, LARGEST_VALUE)                                                                                      \
    X(walk_speed, 0, 1000)                                                                                             \
    X(jog_speed, 0, 1000)                                                                                              \
    X(run_speed, 0, 1000)                                                                                              \
    X(crouch_speed, 0, 1000)                                                                                           \
    X(swim_speed, 0, 1000)                                                                                             \
    X(ground_acceleration, 0, LARGEST_VALUE)                                                                           \
    X(air_acceleration, 0, LARGEST_VALUE)                                                                              \
    X(ramp_acceleration, 0, LARGEST_VALUE)                                                                             \
    X(ramp_time, 0, 100)                                                                                               \
    X(stop_time, 0, 100)                                                                                               \
    X(slope_effect, 0, 0.6F)                                                                                           \
    X(wall_drag, 0, 0.9F)                                                                                              \
    X(jump_height, 0, 1000)                                                                                            \
    X(run_jump_factor, 0, 100)                                                                                         \
    X(coyote_time, 0, 10)                                                                                              \
    X(jump_buffer, 0, 10)                                                                                              \
    X(rising_gravity, 0.01F, 100)                                                                                      \
    X(held_gravity, 0.01F, 100)                                                                                        \
    X(held_from, 0, 100)                                                                                               \
    X(held_until, 0, 100)                                                                                              \
    X(air_drag, 0, 1000)                                                                                               \
    X(stun_height, 0, LARGEST_VALUE)                                                                                   \
    X(stun_time, 0, 100)

#define LIMIT(member, low, high) {#member, offsetof(keel_controller, member), low, high},
static const Limit limits[] = {NUMBER_FIELDS(LIMIT)};

static bool check_limits(const keel_controller *controller) {
    for (const Limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        if (!range_check(limit->name, *(const float *)((const char *)controller + limit->offset), limit->low,
                         limit->high)) {
            return false;
        }
    }
    return true;
}

static bool check_size(const keel_controller *c) {
    float height = c->shape == KEEL_FORM_SPHERE ? 2 * c->radius : c->height;
    float min_height = c->shape == KEEL_FORM_BOX ? 0.04F : 2 * c->radius;
    return (height >= min_height ||
            FAIL("height: must be at least twice the radius, %g, not %g", min_height, height)) &&
           (c->step_height < height ||
            FAIL("step_height: must be under the character's height, %g, not %g", height, c->step_height)) &&
           (c->crouch_height == 0 || range_check("crouch_height", c->crouch_height, min_height, height));
}

static bool check_angle(const char *field, float radians, float max_degrees) {
    float degrees = (float)(radians * 180 / M_PI);
    return (degrees >= 0 && degrees <= max_degrees + 1e-3F) ||
           FAIL("%s: must be from 0 to %g degrees, not %g", field, max_degrees, degrees);
}

bool controller_check(const keel_controller *controller) {
    return ((unsigned)controller->shape <= KEEL_FORM_SPHERE || FAIL("shape: must be a capsule, a box or a sphere")) &&
           check_limits(controller) && check_size(controller) && vector_check("up", controller->up) &&
           check_angle("slope_limit", controller->slope_limit, 89.9F) &&
           check_angle("launch_at_crests", controller->launch_at_crests, 180) &&
           check_angle("turn_rate", controller->turn_rate, LARGEST_VALUE);
}

static bool read_shape(const JsonValue *value, void *out) {
    static const char *const names[] = {
        [KEEL_FORM_CAPSULE] = "capsule", [KEEL_FORM_BOX] = "box", [KEEL_FORM_SPHERE] = "sphere", NULL};
    return json_choice(value, names, out);
}

// Takes two numbers or three, because one character file serves both 2D and 3D worlds.
static bool read_up(const JsonValue *value, void *out) {
    float up[3] = {0};
    bool ok = json_floats(value, json_kind(value) == JSON_LIST && json_count(value) == 2 ? 2 : 3, up);
    *(keel_vec3 *)out = (keel_vec3){up[0], up[1], up[2]};
    return ok;
}

#define NUMBER(member, low, high) JSON_FIELD(keel_controller, member, json_float),

static const JsonField fields[] = {
    JSON_FIELD(keel_controller, shape, read_shape),
    JSON_FIELD(keel_controller, slope_limit, json_degrees),
    JSON_FIELD(keel_controller, up, read_up),
    JSON_FIELD(keel_controller, launch_at_ledges, json_flag),
    JSON_FIELD(keel_controller, launch_at_crests, json_degrees),
    JSON_FIELD(keel_controller, no_clip, json_flag),
    JSON_FIELD(keel_controller, air_jumps, json_whole),
    JSON_FIELD(keel_controller, turn_rate, json_degrees),
    JSON_FIELD(keel_controller, hulls, json_flag),
    NUMBER_FIELDS(NUMBER){0},
};

bool controller_read(const JsonValue *value, void *out) {
    return json_fields(value, fields, out) && (controller_check(out) || json_blame(value));
}

_Static_assert(sizeof(keel_controller) <= 64 * sizeof(uint32_t), "the key mask needs a bit for each 32-bit word");

uint64_t controller_keys(const JsonValue *value) {
    uint64_t keys = 0;
    JsonValue found;
    for (const JsonField *field = fields; field->key; field++) {
        uint64_t words = field->read == read_up ? 7 : 1; // a vector is three words
        keys |= json_find(value, field->key, &found) ? words << field->offset / sizeof(uint32_t) : 0;
    }
    return keys;
}

void controller_overlay(keel_controller *base, const keel_controller *over, uint64_t keys) {
    for (size_t at = 0; at < sizeof *base; at += sizeof(uint32_t), keys >>= 1) {
        if (keys & 1) {
            memcpy((char *)base + at, (const char *)over + at, sizeof(uint32_t));
        }
    }
}
