// Joints between bodies. A joint is at rest, with every angle and travel at 0, in the poses that its bodies have when
// it is added. It is removed with either body.
#ifndef KEEL_JOINT_H
#define KEEL_JOINT_H

#include "keel/body.h"

// Never 0 for a real joint. The id of a removed or broken joint is refused.
typedef struct keel_joint {
    uint64_t id;
} keel_joint;

// Limits, springs and motors act on what a joint leaves free, measured as b's motion relative to a.
typedef enum keel_joint_type {
    KEEL_WELD = 1, // a fixed joint: nothing; a spring makes it flexible
    KEEL_DISTANCE, // the length between two anchors, if it has a spring, a limit or a motor; else it is a rod
    KEEL_HINGE,    // a revolute joint: the angle about the axis
    KEEL_SLIDER,   // a prismatic joint: the travel along the axis
    KEEL_BALL      // a spherical joint: all rotation. The limits bound the twist, and the cone bounds the swing
} keel_joint_type;

#define KEEL_NO_LIMIT 1e30f

typedef struct keel_joint_def {
    uint32_t size;
    keel_joint_type type;
    const char *name;         // optional; copied
    keel_body body_a, body_b; // one may be 0, for the world
    keel_vec3 anchor;         // m, in the world
    keel_vec3 anchor_b;       // a distance joint's end on b; `anchor` is its end on a
    keel_vec3 axis;           // in the world; 0 takes z for a hinge, x for a slider and y for a ball
    float length;             // m, for a distance joint; below 0 takes the length that it starts with
    float lower, upper;       // m or radians
    float cone;               // radians from the axis
    float spring_hertz;       // 0 for no spring
    float spring_damping;     // 1 is critical
    float motor_speed;        // m/s or rad/s
    float motor_force;        // the maximum, in N or N m; 0 for no motor
    float break_force;        // N
    float break_torque;       // N m
    uint32_t collide;         // 1 lets the two bodies collide with each other
} keel_joint_def;

#define KEEL_JOINT_DEFAULTS                                                                                            \
    ((keel_joint_def){.size = sizeof(keel_joint_def),                                                                  \
                      .length = -1,                                                                                    \
                      .lower = -KEEL_NO_LIMIT,                                                                         \
                      .upper = KEEL_NO_LIMIT,                                                                          \
                      .cone = KEEL_NO_LIMIT,                                                                           \
                      .break_force = KEEL_NO_LIMIT,                                                                    \
                      .break_torque = KEEL_NO_LIMIT})

KEEL_API keel_joint keel_joint_add(keel_world *world, const keel_joint_def *def);
KEEL_API bool keel_joint_remove(keel_world *world, keel_joint joint);
// The first joint with this name.
KEEL_API keel_joint keel_joint_find(const keel_world *world, const char *name);
// Wakes its bodies.
KEEL_API bool keel_joint_set_motor(keel_world *world, keel_joint joint, float speed, float force);

#endif
