// The table of joint types, and the validation of joint definitions.
#pragma once

#include "keel/joint.h"

// The scene keys that only some types accept. Each stands for the matching fields of keel_joint_def.
enum {
    JOINT_KEY_ANCHOR_B = 1 << 0, // each body has its own anchor
    JOINT_KEY_LENGTH = 1 << 1,
    JOINT_KEY_AXIS = 1 << 2,
    JOINT_KEY_CONE = 1 << 3,
    JOINT_KEY_LIMITS = 1 << 4,
    JOINT_KEY_MOTOR = 1 << 5, // and the brake
    JOINT_KEY_TARGET = 1 << 6,
    JOINT_KEY_TARGET_ROTATION = 1 << 7,
    JOINT_KEY_WHEEL = 1 << 8, // the axle and the steering
    JOINT_KEYS_OF_AN_AXIS = JOINT_KEY_AXIS | JOINT_KEY_LIMITS | JOINT_KEY_MOTOR | JOINT_KEY_TARGET
};

typedef struct JointDefType {
    const char *name; // in scene files and errors
    uint32_t keys;
    bool is_angular; // its limits and target are in radians, not metres
} JointDefType;

#ifndef __cplusplus // the benchmark's peers include this header, and C++ has no array designators
// Indexed by keel_joint_type, which starts at 1. A row here makes the API and scene files accept the type.
static const JointDefType JOINT_DEF_TYPES[] = {
    [KEEL_WELD] = {"weld", 0, .is_angular = false},
    [KEEL_DISTANCE] = {"distance", JOINT_KEY_ANCHOR_B | JOINT_KEY_LENGTH | JOINT_KEY_LIMITS | JOINT_KEY_MOTOR,
                       .is_angular = false},
    [KEEL_HINGE] = {"hinge", JOINT_KEYS_OF_AN_AXIS, .is_angular = true},
    [KEEL_SLIDER] = {"slider", JOINT_KEYS_OF_AN_AXIS, .is_angular = false},
    [KEEL_BALL] = {"ball", JOINT_KEYS_OF_AN_AXIS | JOINT_KEY_CONE | JOINT_KEY_TARGET_ROTATION, .is_angular = true},
    [KEEL_JOINT_WHEEL] = {"wheel", JOINT_KEYS_OF_AN_AXIS | JOINT_KEY_WHEEL, .is_angular = false},
};
enum { JOINT_DEF_TYPE_END = sizeof JOINT_DEF_TYPES / sizeof *JOINT_DEF_TYPES };
#endif

// Checks every field but the bodies, which only a world can look up. Errors start with the field's name.
bool joint_def_check(const keel_joint_def *def);
