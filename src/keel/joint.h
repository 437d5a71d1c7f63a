// Joints between bodies. A joint's angles and travels are 0 where its two frames coincide. Unless the frames are given,
// that is in the poses that its bodies have when it is added. It is removed with either body.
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
    KEEL_BALL,     // a spherical joint: all rotation. The limits bound the twist, and the cone bounds the swing
    // Body b is a wheel on chassis a. The spring and the limits act on its travel along the axis, and without either it
    // has none. The motor and the brake act on its spin about the axle. In 3D it also steers about the axis.
    KEEL_JOINT_WHEEL
} keel_joint_type;

#define KEEL_NO_LIMIT 1e30f

// Where a joint is on one of its bodies, relative to that body's position and rotation.
typedef struct keel_joint_frame {
    keel_vec3 position; // m
    keel_quat rotation;
} keel_joint_frame;

typedef struct keel_joint_def {
    uint32_t size;
    keel_joint_type type;
    const char *name;         // optional; copied
    keel_body body_a, body_b; // one may be 0, for the world
    keel_vec3 anchor;         // m, in the world
    keel_vec3 anchor_b;       // a distance joint's end on b; `anchor` is its end on a
    keel_vec3 axis;           // in the world; 0 takes z for a hinge, x for a slider, y for a ball or a wheel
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
    uint64_t user_data;       // yours; it is saved, but not hashed, since it may be a pointer
    // 1 uses the frames in place of the anchors, and the bodies may start in any pose. `axis` and `axle` are then in
    // the frames, not in the world. A distance joint with frames and no length costs a read from the device.
    uint32_t has_frames;
    keel_joint_frame frame_a, frame_b;
    float target;              // m or radians: where the spring and a servo pull. A distance joint's is its length
    keel_quat target_rotation; // a ball joint's: of b's frame in a's. `target` adds a twist to it
    uint32_t servo;            // 1 makes the motor move to the target, at up to motor_speed unless that is 0
    float brake;               // N or N m of friction, on what the motor acts on
    // A wheel's. 0 takes x, or -z in two dimensions. A positive motor_speed drives towards axle x axis: +z, or +x.
    keel_vec3 axle;
    float steering;       // radians about the axis; positive is to the left
    float steering_speed; // the maximum, in rad/s; 0 for none
    float steering_force; // the maximum, in N m; with 0 it swivels freely, as a caster does
} keel_joint_def;

#define KEEL_JOINT_DEFAULTS                                                                                            \
    ((keel_joint_def){.size = sizeof(keel_joint_def),                                                                  \
                      .length = -1,                                                                                    \
                      .lower = -KEEL_NO_LIMIT,                                                                         \
                      .upper = KEEL_NO_LIMIT,                                                                          \
                      .cone = KEEL_NO_LIMIT,                                                                           \
                      .break_force = KEEL_NO_LIMIT,                                                                    \
                      .break_torque = KEEL_NO_LIMIT,                                                                   \
                      .frame_a = {.rotation = {0, 0, 0, 1}},                                                           \
                      .frame_b = {.rotation = {0, 0, 0, 1}},                                                           \
                      .target_rotation = {0, 0, 0, 1},                                                                 \
                      .steering_speed = 3,                                                                             \
                      .steering_force = KEEL_NO_LIMIT})

typedef struct keel_joint_state {
    uint32_t size;
    // What the limits act on, in m or radians: a length, a travel, an angle or a twist. An angle is within half a turn
    // of the middle of the limits, or of 0.
    float position;
    float speed;                  // of that position, in m/s or rad/s
    keel_vec3 force, torque;      // on b, in the world, as the last tick ended: N, and N m about b's anchor
    keel_vec3 anchor_a, anchor_b; // m, in the world
    keel_quat rotation;           // of b's frame in a's
    float swing;                  // a ball joint's: radians from the axis
    float spin, spin_speed;       // a wheel's, about its axle: radians from -pi to pi, and rad/s
    float steering;               // a wheel's, in radians
} keel_joint_state;

#define KEEL_JOINT_STATE ((keel_joint_state){.size = sizeof(keel_joint_state)})

KEEL_API keel_joint keel_joint_add(keel_world *world, const keel_joint_def *def);
KEEL_API bool keel_joint_remove(keel_world *world, keel_joint joint);
// The first joint with this name.
KEEL_API keel_joint keel_joint_find(const keel_world *world, const char *name);
// Valid until the joint is removed or the world restored. It is "" if the joint has no name.
KEEL_API const char *keel_joint_name(const keel_world *world, keel_joint joint);
KEEL_API bool keel_joint_exists(const keel_world *world, keel_joint joint);
// These write up to `capacity` ids, and return how many there are: in the world, or on one body.
KEEL_API uint32_t keel_joint_list(const keel_world *world, keel_joint *ids, uint32_t capacity);
KEEL_API uint32_t keel_joint_list_of(const keel_world *world, keel_body body, keel_joint *ids, uint32_t capacity);

// Fills a state that started as KEEL_JOINT_STATE. The first call after a step or a change costs a read from the device.
KEEL_API bool keel_joint_get(keel_world *world, keel_joint joint, keel_joint_state *state);
// Fills a definition that started as KEEL_JOINT_DEFAULTS, with the joint as it was added and its settings as they are.
KEEL_API bool keel_joint_get_def(const keel_world *world, keel_joint joint, keel_joint_def *def);
// 0 if there is no such joint. One that broke in the last step still has its user data, and its name.
KEEL_API uint64_t keel_joint_user_data(const keel_world *world, keel_joint joint);
KEEL_API bool keel_joint_set_user_data(keel_world *world, keel_joint joint, uint64_t user_data);

// All of these wake the joint's bodies.
// Takes every setting from a definition of the same type. It ignores the name, bodies, anchors, frames, axes and user
// data, and a length below 0.
KEEL_API bool keel_joint_change(keel_world *world, keel_joint joint, const keel_joint_def *def);
KEEL_API bool keel_joint_set_limits(keel_world *world, keel_joint joint, float lower, float upper);
KEEL_API bool keel_joint_set_spring(keel_world *world, keel_joint joint, float hertz, float damping);
KEEL_API bool keel_joint_set_motor(keel_world *world, keel_joint joint, float speed, float force);
KEEL_API bool keel_joint_set_brake(keel_world *world, keel_joint joint, float brake);
// For a distance joint, this sets the length.
KEEL_API bool keel_joint_set_target(keel_world *world, keel_joint joint, float target);
KEEL_API bool keel_joint_set_target_rotation(keel_world *world, keel_joint joint, keel_quat rotation);
KEEL_API bool keel_joint_set_steering(keel_world *world, keel_joint joint, float steering);

#endif
