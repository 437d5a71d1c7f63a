// The table of joints. Each also has a Pair, through which it is coloured, joins islands and sleeps like a contact.
#pragma once

#include "kernels/physics/pose.h"

// Saves hold these numbers, so a new kind goes last. It then needs a case in traits_of
// (src/physics/joint/joint_frames.c) and in features_of (joint_features.cl). Neither switch has a default, so the
// compiler reports a missing case.
typedef enum JointKind {
    JOINT_NONE,
    JOINT_DISTANCE,
    JOINT_HINGE,  // revolute
    JOINT_SLIDER, // prismatic
    JOINT_WELD,
    JOINT_BALL, // spherical
    JOINT_WHEEL,
    JOINT_KIND_COUNT
} JointKind;

// Where each kind of Jacobian row keeps its accumulated impulse in Joint.impulses. The locked rows come first.
enum { LOWER_LIMIT_ROW = 6, UPPER_LIMIT_ROW, SPRING_ROWS, MOTOR_ROWS = 11, CONE_ROW = 14, JOINT_ROWS = 16 };

typedef struct JointSettings {
    float length;
    float lower, upper, cone;
    float spring_hertz, spring_damping;
    float motor_speed, motor_force;
    float break_force, break_torque;
    float target, target_rotation[4];
    uint32_t is_servo;
    float brake;
    float steering, steering_speed, steering_force;
    uint32_t wheel_count; // how many wheels share the chassis's weight
} JointSettings;

// In rows of eight words, which is what lanes gather.
typedef struct Joint {
    Pose frame_a, frame_b;   // in each body's frame, with x along the axis
    uint32_t kind;           // a JointKind
    uint32_t body_a, body_b; // 0 is the world
    uint32_t pair;           // its pair's slot, once it has one
    uint32_t is_broken;
    uint32_t is_idle;    // neither body is dynamic, so it has no pair
    float closing_speed; // m/s or rad/s, until frames that started apart have met; then 0
    uint32_t features;   // see joint_features.cl
    JointSettings settings;
    uint32_t settings_padding[3];
    float impulses[JOINT_ROWS];
    float force[3], torque[3]; // on b in the last substep; the torque is about its anchor
    uint32_t padding[2];
} Joint;

// What keel_joint_state reports. The rotation is of the device's frames.
typedef struct JointMeasure {
    float position, speed;
    float force[3], torque[3];
    float anchor_a[3], anchor_b[3];
    float rotation[4];
    float swing, spin, spin_speed, steering;
} JointMeasure;

// Creating a JOINT_NONE removes the joint. The anchors of JOINT_CREATE are in the world, and those of JOINT_RESTORE are
// relative to the bodies' centres. Those of JOINT_CHANGE are each body's old centre relative to its new one.
enum { JOINT_CREATE, JOINT_RESTORE, JOINT_CHANGE };

typedef struct JointEdit {
    Pose anchor_a, anchor_b;
    uint32_t action, joint;
    uint32_t kind, body_a, body_b;
    uint32_t is_idle;
    uint32_t recentres, renews; // a change moves the anchors, or replaces the pair
    JointSettings settings;
} JointEdit;
