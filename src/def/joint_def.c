// Validates joint definitions.
#include "def/joint_def.h"

#include "base/error.h"
#include "def/range.h"

#include <math.h>

static bool motor_check(const keel_joint_def *def) {
    return range_check("motor_speed", def->motor_speed, -LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("motor_force", def->motor_force, 0, KEEL_NO_LIMIT) &&
           range_check("brake", def->brake, 0, KEEL_NO_LIMIT) &&
           (!def->servo || def->type != KEEL_JOINT_WHEEL || FAIL("servo: a wheel's motor has a speed, and no target"));
}

static bool frames_check(const keel_joint_def *def) {
    return vector_check("frame_a", def->frame_a.position) && rotation_check("frame_a", def->frame_a.rotation) &&
           vector_check("frame_b", def->frame_b.position) && rotation_check("frame_b", def->frame_b.rotation);
}

static bool steering_check(const keel_joint_def *def) {
    return vector_check("axle", def->axle) && range_check("steering", def->steering, -LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("steering_speed", def->steering_speed, 0, LARGEST_VALUE) &&
           range_check("steering_force", def->steering_force, 0, KEEL_NO_LIMIT);
}

// A joint's angle wraps, so angular limits must be less than a full turn apart.
static bool limits_check(const keel_joint_def *def) {
    bool is_limited = def->lower > -KEEL_NO_LIMIT || def->upper < KEEL_NO_LIMIT;
    return range_check("lower", def->lower, -KEEL_NO_LIMIT, KEEL_NO_LIMIT) &&
           (def->upper >= def->lower || FAIL("upper: must not be below the lower limit")) &&
           range_check("upper", def->upper, def->lower, KEEL_NO_LIMIT) &&
           (def->type != KEEL_DISTANCE || def->upper >= 0 || FAIL("upper: a length cannot be negative")) &&
           (!JOINT_DEF_TYPES[def->type].is_angular || !is_limited || def->upper - def->lower < 2 * (float)M_PI ||
            FAIL("upper: an angle needs both limits, less than a full turn apart")) &&
           (def->cone >= 0 || FAIL("cone: must not be negative"));
}

static bool type_check(keel_joint_type type) {
    if (type > 0 && (unsigned)type < JOINT_DEF_TYPE_END) {
        return true;
    }
    error_set("type: must be %s", JOINT_DEF_TYPES[1].name);
    for (int i = 2; i < JOINT_DEF_TYPE_END; i++) {
        error_set("%s%s%s", keel_last_error(), i + 1 < JOINT_DEF_TYPE_END ? ", " : " or ", JOINT_DEF_TYPES[i].name);
    }
    return false;
}

bool joint_def_check(const keel_joint_def *def) {
    return type_check(def->type) && vector_check("anchor", def->anchor) && vector_check("anchor_b", def->anchor_b) &&
           vector_check("axis", def->axis) && range_check("length", def->length, -LARGEST_VALUE, LARGEST_VALUE) &&
           limits_check(def) && range_check("spring_hertz", def->spring_hertz, 0, LARGEST_VALUE) &&
           range_check("spring_damping", def->spring_damping, 0, LARGEST_VALUE) && motor_check(def) &&
           frames_check(def) && steering_check(def) &&
           range_check("target", def->target, -LARGEST_VALUE, LARGEST_VALUE) &&
           rotation_check("target_rotation", def->target_rotation) &&
           range_check("break_force", def->break_force, 0, KEEL_NO_LIMIT) &&
           range_check("break_torque", def->break_torque, 0, KEEL_NO_LIMIT);
}
