// Which Jacobian rows a joint has. Joints of different kinds share a lane group, which skips what none of them needs.
#pragma once

#include "kernels/physics/joint/joint.h"
#include "kernels/physics/math.cl"
#include "kernels/physics/space.cl"

// The locked rows are the linear ones and then the angular ones. Springs and motors act on the free rows.
#define LOCKED_COUNT (DIMENSIONS + SPIN_AXES)
#define FREE_COUNT DIMENSIONS
#define LOCKED_BIT(row) (1U << (row))
#define FREE_BIT(row) (1U << (6 + (row)))
#define LINEAR_BITS (LOCKED_BIT(DIMENSIONS) - 1)
#define ANGULAR_BITS (LOCKED_BIT(LOCKED_COUNT) - LOCKED_BIT(DIMENSIONS))
#define FREE_BITS (FREE_BIT(FREE_COUNT) - FREE_BIT(0))

// A wheel's free rows.
enum { WHEEL_TRAVEL, WHEEL_SPIN, WHEEL_STEERING };

enum {
    // Its geometry.
    SPANS_GAP = 1 << 9,       // its coordinate is the distance between its anchors
    SLIDES = 1 << 10,         // its coordinate is the travel along its axis
    TWISTS = 1 << 11,         // its coordinate is the angle about its axis
    SWINGS = 1 << 12,         // its axes are free to part
    HOLDS_ROTATION = 1 << 13, // its frames stay parallel
    IS_WHEEL = 1 << 14,
    // Its settings.
    HAS_LIMITS = 1 << 15,
    HAS_CONE = 1 << 16,
    HAS_SPRING = 1 << 17,
    HAS_MOTOR = 1 << 18,
    IS_DRIVEN = 1 << 19, // its motor is more than the friction of a ragdoll's joint
    IS_SERVO = 1 << 20,
    IS_FLEXIBLE = 1 << 21, // its spring softens the locked rows
    HAS_TARGET_ROTATION = 1 << 22,
    IS_BREAKABLE = 1 << 23,
    // Its state in this tick.
    IS_CLOSING = 1 << 24,
    IS_RECOVERING = 1 << 25, // see RECOVERY_TIME
    HAS_LOCKS = 1 << 26,
    MAY_JAM = 1 << 27,   // its bodies have different locks, which can make its rows almost singular
    A_IS_LEAF = 1 << 28, // that body has no other constraint, or is not dynamic
    B_IS_LEAF = 1 << 29,
    READS_SETTINGS = SPANS_GAP | IS_WHEEL | HAS_LIMITS | HAS_CONE | HAS_SPRING | HAS_MOTOR | IS_FLEXIBLE | IS_BREAKABLE
};

INLINE uint features_of(JointKind kind, JointSettings settings) {
    uint limits = settings.lower > -1e20f || settings.upper < 1e20f ? HAS_LIMITS : 0;
    uint spring = settings.spring_hertz > 0 ? HAS_SPRING : 0;
    uint motor = settings.motor_force + settings.brake > 0 ? HAS_MOTOR : 0;
    if (motor && (settings.is_servo || settings.motor_speed != 0 || settings.brake > 0)) {
        motor |= IS_DRIVEN | (settings.is_servo ? IS_SERVO : 0);
    }
    uint breaks = min(settings.break_force, settings.break_torque) < 1e20f ? IS_BREAKABLE : 0;
    uint common = limits | spring | motor | breaks | (spring | motor ? FREE_BIT(0) : 0);
    uint on_axis = SLIDES | (LINEAR_BITS & ~LOCKED_BIT(0)), first_angle = LOCKED_BIT(DIMENSIONS);
    float3 target = LOAD3(settings.target_rotation);
    switch (kind) {
    case JOINT_DISTANCE:
        return common | SPANS_GAP | (limits | spring | motor ? 0 : LOCKED_BIT(0));
    case JOINT_SLIDER:
        return common | on_axis | HOLDS_ROTATION | ANGULAR_BITS;
    case JOINT_WHEEL:
        return limits | spring | breaks | on_axis | IS_WHEEL | HAS_MOTOR | FREE_BITS |
               (DIMENSIONS == 3 ? first_angle : 0) | (limits | spring ? 0 : LOCKED_BIT(0));
    case JOINT_WELD:
        return breaks | LINEAR_BITS | HOLDS_ROTATION | ANGULAR_BITS | (spring ? IS_FLEXIBLE : 0);
    case JOINT_HINGE:
        return common | LINEAR_BITS | TWISTS | (ANGULAR_BITS & ~first_angle);
    case JOINT_BALL:
        common |= LINEAR_BITS | TWISTS;
        if (DIMENSIONS == 3 && spring | motor) {
            common |= FREE_BITS | (settings.is_servo || dot(target, target) > 0 ? HAS_TARGET_ROTATION : 0);
        }
        return DIMENSIONS == 3 ? common | SWINGS | (settings.cone < M_PI_F ? HAS_CONE : 0) : common;
    case JOINT_NONE:
    case JOINT_KIND_COUNT:
        break;
    }
    return 0;
}

#define SETTING_WORDS 24
#define SETTING(joint, field) (joint)->settings[WORD_OF(JointSettings, field)]

// The joints of one lane group. `settings` is filled only if one of them has READS_SETTINGS.
typedef struct JointLanes {
    Index features;
    uint used; // the features that any lane has
    Real settings[SETTING_WORDS];
} JointLanes;

INLINE Mask has(const JointLanes *joint, uint features) {
    return (joint->features & features) != 0;
}

INLINE uint union_of_lanes(Index bits) {
    Indices each = {bits};
    uint all = 0;
    UNROLL FOR_EACH_LANE (lane) {
        all |= each.lane[lane];
    }
    return all;
}

// The index, in a table of eight-word rows, of the row that holds a field of each lane's joint.
#define JOINT_ROW(index, field) ((index) * (uint)(sizeof(Joint) / 32) + WORD_OF(Joint, field) / 8)

INLINE void gather_settings(JointLanes *joint, const global Joint *joints, Index index) {
    UNROLL for (uint row = 0; row < SETTING_WORDS / 8; row++) {
        Fields fields = gather(joints, JOINT_ROW(index, settings) + row);
        UNROLL for (uint i = 0; i < 8; i++) {
            joint->settings[8 * row + i] = fields.words[i];
        }
    }
}
