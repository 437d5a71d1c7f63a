// Characters: a capsule that moves through the world, and a skeleton posed by four layers.
#ifndef KEEL_CHARACTER_H
#define KEEL_CHARACTER_H

#include "keel/controller.h"

// Never 0 for a real character.
typedef struct keel_character {
    uint64_t id;
} keel_character;

typedef struct keel_character_def {
    uint32_t size;
    uint32_t player;    // 1 for the character that the keyboard and the camera follow
    const char *name;   // optional; copied
    const char *model;  // a shipped character ("hero") or the path of a rigged model
    keel_vec3 position; // m, between the feet
    float heading;      // radians about y; 0 faces +z
    float radius;       // m
    float height;       // m; the model is scaled to it
    float step_height;  // m
    float slope_limit;  // radians
    float walk_speed;   // m/s
    float jog_speed;    // m/s
    float run_speed;    // m/s
    float jump_height;  // m, for a tap
    float coyote_time;  // s after leaving the ground in which a jump still counts
    float jump_buffer;  // s before landing in which a jump already counts
    uint32_t air_jumps;
    float mass; // kg
} keel_character_def;

#define KEEL_CHARACTER_DEFAULTS                                                                                        \
    ((keel_character_def){.size = sizeof(keel_character_def),                                                          \
                          .model = "hero",                                                                             \
                          .radius = 0.3f,                                                                              \
                          .height = 1.8f,                                                                              \
                          .step_height = 0.35f,                                                                        \
                          .slope_limit = 0.80285146f,                                                                  \
                          .walk_speed = 1.5f,                                                                          \
                          .jog_speed = 4.5f,                                                                           \
                          .run_speed = 8,                                                                              \
                          .jump_height = 1,                                                                            \
                          .coyote_time = 0.15f,                                                                        \
                          .jump_buffer = 0.15f,                                                                        \
                          .mass = 80})

typedef enum keel_gait { KEEL_JOG, KEEL_WALK, KEEL_RUN } keel_gait;

// Controls keep their values until they are set again. A jump or an action held for less than a tick still counts.
typedef struct keel_input {
    uint32_t size;
    keel_vec3 move; // along world x and z; length 1 is the gait's full speed, and more counts as 1
    keel_gait gait;
    uint32_t jump;      // 1 while held
    uint32_t looking;   // 1 aims the head at look_at
    keel_vec3 look_at;  // m
    const char *action; // "punch", repeated while it is held, or NULL
    uint32_t crouch;    // 1 while held; in water it dives, as a jump rises
    uint32_t reserved;
} keel_input;

#define KEEL_INPUT_DEFAULTS ((keel_input){.size = sizeof(keel_input)})

typedef enum keel_layer { KEEL_LAYER_IDLE, KEEL_LAYER_LOCOMOTION, KEEL_LAYER_ACTION, KEEL_LAYER_LOOK } keel_layer;

typedef struct keel_character_state {
    uint32_t size;
    keel_vec3 position;           // m, between the feet
    keel_vec3 velocity;           // m/s
    float heading;                // radians about y; 0 faces +z
    const char *layers[4];        // each keel_layer's state, or NULL where it is unset; valid as long as the world
    uint32_t grounded;            // 0 or 1
    uint32_t crouching, swimming; // 0 or 1
    uint32_t teleports;           // how many it has made: do not interpolate across a change
    keel_vec3 up;
    float height;       // m, of its shape as it is now
    float carried_turn; // radians by which platforms have turned it so far, modulo a full turn
    uint32_t reserved;
} keel_character_state;

#define KEEL_CHARACTER_STATE ((keel_character_state){.size = sizeof(keel_character_state)})

KEEL_API keel_character keel_character_add(keel_world *world, const keel_character_def *def);
// The first character with this name, or the player for NULL.
KEEL_API keel_character keel_character_find(const keel_world *world, const char *name);
KEEL_API bool keel_character_set_input(keel_world *world, keel_character character, const keel_input *input);
// Fills a state that started as KEEL_CHARACTER_STATE, from the last tick's record. It costs no read.
KEEL_API bool keel_character_get(const keel_world *world, keel_character character, keel_character_state *state);

#endif
