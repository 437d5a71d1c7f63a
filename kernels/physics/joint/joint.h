// The table of joints. Each also has a Pair, through which it is coloured, joins islands and sleeps like a contact.
#pragma once

#include "kernels/physics/pose.h"

enum { JOINT_NONE, JOINT_DISTANCE, JOINT_HINGE, JOINT_SLIDER, JOINT_WELD, JOINT_BALL };

// Where each kind of row keeps its impulse.
enum { LOCKED_ROWS = 0, SPRING_ROWS = 6, MOTOR_ROWS = 9, LIMIT_ROWS = 12, CONE_ROW = 14, JOINT_ROWS };

typedef struct JointSettings {
    float length;
    float lower, upper, cone;
    float spring_hertz, spring_damping;
    float motor_speed, motor_force;
    float break_force, break_torque;
} JointSettings;

typedef struct Joint {
    Pose frame_a, frame_b; // in each body's frame, with x along the axis
    uint32_t kind;
    uint32_t body_a, body_b; // 0 is the world
    uint32_t pair;           // its slot, once it has one
    uint32_t is_broken;
    JointSettings settings;
    float impulses[JOINT_ROWS];
    float applied[3][3]; // in this substep: the impulse on b, and the angular impulses against a and on b
} Joint;

// Creating a joint of no kind removes one. A restored joint's anchors are in its bodies' frames already.
enum { JOINT_CREATE, JOINT_RESTORE, JOINT_CHANGE };

typedef struct JointEdit {
    Pose anchor_a, anchor_b; // in the world
    uint32_t action, joint;
    uint32_t kind, body_a, body_b;
    JointSettings settings;
} JointEdit;
