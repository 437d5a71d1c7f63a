// Rigid bodies.
#ifndef KEEL_BODY_H
#define KEEL_BODY_H

#include "keel/shape.h"

// Never 0 for a real body. The id of a removed body is refused, even after its slot is reused.
typedef struct keel_body {
    uint64_t id;
} keel_body;

typedef enum keel_body_type {
    KEEL_DYNAMIC,
    KEEL_STATIC,
    KEEL_KINEMATIC // keeps the velocities it is given
} keel_body_type;

// The material that a body is drawn with. It does not affect the physics: see docs/rendering.md.
typedef enum keel_look {
    KEEL_LOOK_AUTO,
    KEEL_LOOK_PLAIN,
    KEEL_LOOK_WOOD,
    KEEL_LOOK_STONE,
    KEEL_LOOK_LAND,
    KEEL_LOOK_GLOW
} keel_look;

// Bits for the world axes along which, and about which, a dynamic body cannot move.
typedef enum keel_lock {
    KEEL_LOCK_X = 1,
    KEEL_LOCK_Y = 2,
    KEEL_LOCK_Z = 4,
    KEEL_LOCK_ROTATION_X = 8,
    KEEL_LOCK_ROTATION_Y = 16,
    KEEL_LOCK_ROTATION_Z = 32
} keel_lock;

#define KEEL_ALL_LAYERS 0xffffffffU
// The colour of a body that only the debug view draws, such as one that has a sprite.
#define KEEL_INVISIBLE 0xffffff00U

typedef struct keel_body_def {
    uint32_t size;
    keel_body_type type;
    const char *name; // optional; copied
    keel_shape shape;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s
    keel_vec3 angular_velocity; // rad/s
    float density;              // kg/m3, or kg/m2 in two dimensions

    float friction;                        // a pair uses the geometric mean
    float restitution;                     // 0 to 1; a pair uses the larger
    uint32_t color;                        // sRGB as 0xRRGGBBAA; 0 leaves it to the renderer
    float linear_damping, angular_damping; // 1/s
    float gravity_scale;
    uint32_t lock_rotation; // 1 keeps it from turning
    // A bit for each of up to 32 layers, whose meaning is yours. Two bodies collide if each one's collides_with has a
    // layer of the other.
    uint32_t layers, collides_with;
    uint32_t sensor; // 1 makes it a trigger: it blocks nothing, and reports what begins and ends overlapping it
    uint32_t events; // 1 reports its contacts
    // Above 0, a static box is a volume of water of this density, in kg/m3. It is also a sensor.
    float water_density;
    float water_drag;     // 1/s
    keel_vec3 water_flow; // m/s
    keel_look look;
    uint32_t reserved;
    // A coefficient: the torque that resists rolling is this times the normal force times the radius.
    float rolling_resistance;
    keel_vec3 surface_velocity; // m/s, in the body's frame: its surface carries what touches it, as a conveyor's does
    uint32_t locks;             // keel_lock bits
    uint32_t group;             // bodies with the same group never collide or sense each other; 0 is none
} keel_body_def;

#define KEEL_BODY_DEFAULTS                                                                                             \
    ((keel_body_def){.size = sizeof(keel_body_def),                                                                    \
                     .rotation = {0, 0, 0, 1},                                                                         \
                     .density = 1000,                                                                                  \
                     .friction = 0.6f,                                                                                 \
                     .gravity_scale = 1,                                                                               \
                     .layers = 1,                                                                                      \
                     .collides_with = KEEL_ALL_LAYERS,                                                                 \
                     .water_drag = 2})

typedef struct keel_body_state {
    uint32_t size;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s
    keel_vec3 angular_velocity; // rad/s
    uint32_t asleep;            // 0 or 1
} keel_body_state;

#define KEEL_BODY_STATE ((keel_body_state){.size = sizeof(keel_body_state)})

KEEL_API keel_body keel_body_add(keel_world *world, const keel_body_def *def);
// Adds `count` copies of an unnamed definition, each at its own position. On failure it adds none. Without `rotations`
// all have the definition's. `ids` receives their ids, and may be NULL too.
KEEL_API bool keel_body_add_many(keel_world *world, const keel_body_def *def, uint32_t count,
                                 const keel_vec3 *positions, const keel_quat *rotations, keel_body *ids);
KEEL_API bool keel_body_remove(keel_world *world, keel_body body);
// The first body with this name.
KEEL_API keel_body keel_body_find(const keel_world *world, const char *name);

// Fills a state that started as KEEL_BODY_STATE. The first call after a step or a change costs a read from the device.
KEEL_API bool keel_body_get(keel_world *world, keel_body body, keel_body_state *state);
// All of these wake the body, and take effect at once.
// Teleports a body of any type.
KEEL_API bool keel_body_set_pose(keel_world *world, keel_body body, keel_vec3 position, keel_quat rotation);
// In m/s, of the centre of mass, and rad/s.
KEEL_API bool keel_body_set_velocity(keel_world *world, keel_body body, keel_vec3 velocity, keel_vec3 angular_velocity);
// Its mass is recomputed, and its scale returns to 1. It costs a read from the device, and is refused while the body
// has joints.
KEEL_API bool keel_body_set_shape(keel_world *world, keel_body body, keel_shape shape);
// Stretches the shape that the body was given, along the body's axes and about its position, and reads nothing. Each
// factor is from 0.0001 to 10,000, and replaces the last. Its mass is recomputed. Round shapes stay round: see
// docs/shapes.md.
KEEL_API bool keel_body_set_scale(keel_world *world, keel_body body, keel_vec3 scale);
KEEL_API bool keel_body_set_layers(keel_world *world, keel_body body, uint32_t layers, uint32_t collides_with);
// In N s and N m s. The impulse acts at a point in the world, or at the centre of mass if that is NULL.
KEEL_API bool keel_body_apply_impulse(keel_world *world, keel_body body, keel_vec3 impulse, const keel_vec3 *point,
                                      keel_vec3 angular_impulse);
// In N and N m, with `point` as for an impulse. They act throughout the next tick.
KEEL_API bool keel_body_apply_force(keel_world *world, keel_body body, keel_vec3 force, const keel_vec3 *point,
                                    keel_vec3 torque);

#endif
