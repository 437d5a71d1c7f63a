// The mover (a kinematic character controller): what characters hit, what they push, how they treat bodies, and
// locomotion of your own.
#ifndef KEEL_MOVER_H
#define KEEL_MOVER_H

#include "keel/character.h"
#include "keel/query.h"

// ---- Hits ----

typedef enum keel_hit_phase { KEEL_HIT_ENTER = 1, KEEL_HIT_STAY, KEEL_HIT_EXIT } keel_hit_phase;

// Something that it stood on, ran into or was struck by in the last tick. An exit gives only the body or character.
typedef struct keel_character_hit {
    uint32_t size;
    keel_hit_phase phase;
    keel_body body;
    keel_character character;                  // in place of the body
    keel_vec3 point;                           // m
    keel_vec3 normal;                          // towards the character
    keel_vec3 velocity_before, velocity_after; // m/s, relative to what it rides
} keel_character_hit;

#define KEEL_CHARACTER_HIT ((keel_character_hit){.size = sizeof(keel_character_hit)})

// Fills up to `capacity` hits, of which the first started as KEEL_CHARACTER_HIT, and counts them all. It costs no read.
KEEL_API bool keel_character_hits(const keel_world *world, keel_character character, keel_character_hit *hits,
                                  uint32_t capacity, uint32_t *count);
// Sweeps its shape as the mover would, without moving it, at the cost of a read. The fraction is 1 if nothing is in the
// way.
KEEL_API bool keel_character_try_move(keel_world *world, keel_character character, keel_vec3 motion, keel_hit *hit);

// ---- The impulse stream ----

// A later Keel may add kinds.
typedef enum keel_impulse_kind {
    KEEL_IMPULSE_PUSH = 1,
    KEEL_IMPULSE_LANDING,
    KEEL_IMPULSE_WEIGHT,
    KEEL_IMPULSE_STRIKE,
    KEEL_IMPULSE_LIMB // a hull on a bone ran into a body
} keel_impulse_kind;

// What a character did to something in the last tick. It is applied in the next, just after on_tick.
typedef struct keel_impulse {
    uint32_t size;
    keel_impulse_kind kind;
    keel_character source;
    keel_body body;
    keel_character character; // in place of the body
    keel_vec3 point;          // m
    keel_vec3 impulse;        // N s
} keel_impulse;

#define KEEL_IMPULSE ((keel_impulse){.size = sizeof(keel_impulse)})

// Impulses are sorted by body, and then by source.
KEEL_API uint32_t keel_impulse_count(const keel_world *world);
// Fills an impulse that started as KEEL_IMPULSE.
KEEL_API bool keel_impulse_get(const keel_world *world, uint32_t index, keel_impulse *impulse);
// A factor of 0 drops it.
KEEL_API bool keel_impulse_scale(keel_world *world, uint32_t index, float factor);

// ---- Filters ----

// How characters treat one body, or the bodies in some layers. The flags of all matching filters are combined. Each
// value comes from the most specific: a body's before a layer's, and one character's before everyone's.
typedef struct keel_filter {
    uint32_t size;
    uint32_t layers; // in place of a body
    keel_body body;
    keel_character character;                   // 0 for all
    uint32_t no_collision, not_ground, no_step; // 0 or 1
    uint32_t one_way;                           // 1 stops it only from above; a jump while crouching drops through
    float mass;                                 // kg that a dynamic body seems to have; 0 for its own
    float friction;   // multiplies its acceleration and braking on this ground: ice is about 0.1
    keel_vec3 launch; // m/s that standing here gives it: a jump pad
    uint32_t reserved;
} keel_filter;

#define KEEL_FILTER_DEFAULTS ((keel_filter){.size = sizeof(keel_filter), .friction = 1})

// Replaces the filter with the same body, layers and character. One that changes nothing is removed, as is one whose
// body or character has gone.
KEEL_API bool keel_filter_set(keel_world *world, const keel_filter *filter);

// ---- Locomotion of your own ----

// Locomotion's output, which the mover carries out.
typedef struct keel_move {
    uint32_t size;
    keel_vec3 velocity;    // m/s in the world, relative to what it rides; along its up, only while it is off the ground
    float heading;         // radians
    uint32_t leave_ground; // 1 for the tick of a jump
    uint32_t crouch, swim; // 0 or 1
    // One of its file's "idle_states", and one of its "locomotion_states" or "none". NULL leaves the choice to Keel.
    const char *idle_state, *locomotion_state;
} keel_move;

typedef struct keel_stride {
    uint32_t size;
    float dt; // s
    keel_character character;
    const keel_controller *controller;
    const keel_input *input; // a press that was shorter than a tick shows as held
    const keel_character_state *state;
} keel_stride;

// `move` comes in as it was left a tick ago, with the present heading and without `leave_ground`. It may read the
// world, but not change it.
typedef void keel_locomotion_fn(const keel_stride *stride, keel_move *move, void *user);

// NULL selects Keel's own locomotion. A restore keeps the function for each character that is also in the save.
KEEL_API bool keel_character_set_locomotion(keel_world *world, keel_character character, keel_locomotion_fn *locomotion,
                                            void *user);

#endif
