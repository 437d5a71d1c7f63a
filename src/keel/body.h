// Rigid bodies.
#ifndef KEEL_BODY_H
#define KEEL_BODY_H

#include "keel/world.h"

// Never 0 for a real body. The id of a removed body is refused, even once its place is reused.
typedef struct keel_body {
    uint64_t id;
} keel_body;

typedef enum keel_body_type {
    KEEL_DYNAMIC,
    KEEL_STATIC,
    KEEL_KINEMATIC // keeps the velocities it is given
} keel_body_type;

// Opaque: make one with the functions below.
typedef struct keel_shape {
    uint32_t kind;
    float size[3];
    uint64_t reserved[2];
} keel_shape;

// Full sizes, in metres.
KEEL_API keel_shape keel_box(float width, float height, float depth);
KEEL_API keel_shape keel_sphere(float radius);
// The height is from tip to tip, along y.
KEEL_API keel_shape keel_capsule(float radius, float height);

typedef struct keel_body_def {
    uint32_t size;
    keel_body_type type;
    const char *name; // optional; copied
    keel_shape shape;
    keel_vec3 position; // m
    keel_quat rotation;
    keel_vec3 velocity;         // m/s
    keel_vec3 angular_velocity; // rad/s
    float density;              // kg/m3
    float friction;             // a pair uses the geometric mean
    float restitution;          // 0 to 1; a pair uses the larger
    uint32_t color;             // sRGB as 0xRRGGBBAA; 0 leaves it to the renderer
    uint32_t reserved;
} keel_body_def;

#define KEEL_BODY_DEFAULTS                                                                                             \
    ((keel_body_def){.size = sizeof(keel_body_def), .rotation = {0, 0, 0, 1}, .density = 1000, .friction = 0.6f})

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
KEEL_API bool keel_body_remove(keel_world *world, keel_body body);
// The first body with this name.
KEEL_API keel_body keel_body_find(const keel_world *world, const char *name);

// Fills a state that started as KEEL_BODY_STATE. The first call after a step or a change costs a read from the device.
KEEL_API bool keel_body_get(keel_world *world, keel_body body, keel_body_state *state);
// In m/s and rad/s. Wakes the body.
KEEL_API bool keel_body_set_velocity(keel_world *world, keel_body body, keel_vec3 velocity, keel_vec3 angular_velocity);

#endif
