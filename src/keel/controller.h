// How a character moves: every setting of the mover and of locomotion, which character and scene files also fill.
#ifndef KEEL_CONTROLLER_H
#define KEEL_CONTROLLER_H

#include "keel/body.h"

typedef enum keel_form {
    KEEL_FORM_CAPSULE,
    KEEL_FORM_BOX,   // twice the radius wide and deep; it does not turn with the heading
    KEEL_FORM_SPHERE // its height is twice the radius, whatever `height` says
} keel_form;

typedef struct keel_controller {
    uint32_t size;

    // ---- The mover ----
    keel_form shape;
    float radius;              // m
    float height;              // m; the model is scaled to it
    float crouch_height;       // m; 0 takes 60% of the height
    float step_height;         // m
    float slope_limit;         // radians
    float mass;                // kg
    keel_vec3 up;              // it falls the other way, with gravity's strength; 0 is against gravity
    uint32_t launch_at_ledges; // 1 runs off a ledge or a step instead of following it down
    float launch_at_crests;    // radians; it takes off where the ground bends down by more
    uint32_t no_clip;          // 1 flies through everything: a jump rises and a crouch sinks
    uint32_t layers;           // the collision layers that it is in
    // The layers that it collides with, by role. A body gets the first role for its type that has one of its layers.
    uint32_t character_layers; // characters: they block and push each other
    uint32_t body_layers;      // dynamic bodies: it pushes them, and they push it
    uint32_t platform_layers;  // any body: it blocks and carries
    uint32_t ground_layers;    // any body: it only blocks

    // ---- Locomotion ----
    float walk_speed, jog_speed, run_speed, crouch_speed, swim_speed; // m/s
    float ground_acceleration, air_acceleration;                      // m/s2, before the ramp
    float ramp_acceleration;                                          // m/s2 that both gain over the ramp time
    float ramp_time, stop_time;                                       // s
    float slope_effect;    // the fraction of its speed that it loses up a slope of 55 degrees, and gains down one
    float wall_drag;       // the fraction that it loses heading straight into a wall, on top of the collision
    float jump_height;     // m, for a tap
    float run_jump_factor; // multiplies the height of a running jump
    float coyote_time;     // s after leaving the ground in which a jump still counts
    float jump_buffer;     // s before landing in which a jump already counts
    uint32_t air_jumps;
    float rising_gravity;        // multiplies gravity while a jump rises
    float held_gravity;          // multiplies it again while the jump is held
    float held_from, held_until; // s after take-off in which holding counts
    float air_drag;              // 1/m; quadratic and horizontal
    float turn_rate;             // rad/s
    float stun_height;           // m of fall that stun it
    float stun_time;             // s

    uint32_t hulls; // 1 puts convex hulls on its bones, as hitboxes that strike and nudge what they touch
} keel_controller;

#define KEEL_CONTROLLER_DEFAULTS                                                                                       \
    ((keel_controller){.size = sizeof(keel_controller),                                                                \
                       .radius = 0.3f,                                                                                 \
                       .height = 1.8f,                                                                                 \
                       .step_height = 0.35f,                                                                           \
                       .slope_limit = 0.80285146f,                                                                     \
                       .mass = 80,                                                                                     \
                       .launch_at_crests = 3.14159265f,                                                                \
                       .layers = 1,                                                                                    \
                       .character_layers = KEEL_ALL_LAYERS,                                                            \
                       .body_layers = KEEL_ALL_LAYERS,                                                                 \
                       .platform_layers = KEEL_ALL_LAYERS,                                                             \
                       .ground_layers = KEEL_ALL_LAYERS,                                                               \
                       .walk_speed = 1.5f,                                                                             \
                       .jog_speed = 4.5f,                                                                              \
                       .run_speed = 8,                                                                                 \
                       .crouch_speed = 1.2f,                                                                           \
                       .swim_speed = 2.5f,                                                                             \
                       .ground_acceleration = 20,                                                                      \
                       .air_acceleration = 15,                                                                         \
                       .ramp_acceleration = 5,                                                                         \
                       .ramp_time = 0.5f,                                                                              \
                       .stop_time = 0.12f,                                                                             \
                       .slope_effect = 0.35f,                                                                          \
                       .wall_drag = 0.5f,                                                                              \
                       .jump_height = 1,                                                                               \
                       .run_jump_factor = 1.5f,                                                                        \
                       .coyote_time = 0.15f,                                                                           \
                       .jump_buffer = 0.15f,                                                                           \
                       .rising_gravity = 4,                                                                            \
                       .held_gravity = 0.5f,                                                                           \
                       .held_from = 0.1f,                                                                              \
                       .held_until = 0.5f,                                                                             \
                       .air_drag = 0.2f,                                                                               \
                       .turn_rate = 6.98131701f,                                                                       \
                       .stun_height = 8,                                                                               \
                       .stun_time = 0.75f})

#endif
