// Raycasts, shape casts, overlap tests and watched bodies. Their results come back in the tick's one read.
#ifndef KEEL_QUERY_H
#define KEEL_QUERY_H

#include "keel/body.h"
#include "keel/character.h"

typedef enum keel_query_kind {
    KEEL_RAY,    // the first body on the line from the origin to the end of the translation
    KEEL_CAST,   // the first body that the shape hits on that line, without turning
    KEEL_OVERLAP // every body that the shape overlaps at the origin
} keel_query_kind;

typedef struct keel_query_def {
    uint32_t size;
    keel_query_kind kind;
    keel_shape shape;                // a box, sphere, capsule, cylinder or hull; none for a ray
    keel_body ignore;                // optional
    keel_vec3 origin;                // m
    keel_vec3 translation;           // m; none for an overlap
    keel_quat rotation;              // of the shape
    uint32_t layers;                 // it sees the bodies that are in any of these
    uint32_t sensors;                // 1 sees sensors and water too
    keel_character ignore_character; // optional
    uint32_t characters;             // 1 sees characters too, unless they are ragdolls or have no_clip
    uint32_t reserved;
} keel_query_def;

#define KEEL_QUERY_DEFAULTS                                                                                            \
    ((keel_query_def){.size = sizeof(keel_query_def), .rotation = {0, 0, 0, 1}, .layers = KEEL_ALL_LAYERS})

// An overlap fills in only the body or the character.
typedef struct keel_hit {
    uint32_t size;
    uint32_t piece;   // which triangle, segment or part of the body's shape, from 0
    keel_body body;   // 0 for no hit, or for a character
    keel_vec3 point;  // m, on the body
    keel_vec3 normal; // out of the body
    float fraction;   // of the translation, 0 to 1
    // 1 if it overlapped the body at the origin. The fraction is then 0, and the normal is the shortest way out.
    uint32_t started_inside;
    keel_character character; // in place of the body
} keel_hit;

#define KEEL_HIT ((keel_hit){.size = sizeof(keel_hit)})

// The id is never 0 for a real ticket.
typedef struct keel_ticket {
    uint64_t id, world;
} keel_ticket;

// The next tick answers, about the world as that tick leaves it. The answer lasts until the tick after it ends.
KEEL_API keel_ticket keel_query_ask(keel_world *world, const keel_query_def *def);
// Fills up to `capacity` hits, of which the first started as KEEL_HIT; its ids are 0 if nothing was hit. A ray or a
// cast has at most one hit, and an overlap has one for each body or character, bodies in the order of their ids.
// `count` may be NULL; it gets how many there are, even if they do not all fit.
KEEL_API bool keel_query_answer(const keel_world *world, keel_ticket ticket, keel_hit *hits, uint32_t capacity,
                                uint32_t *count);
// Asks and answers at once, about the world with every change made so far, at the cost of a read from the device.
KEEL_API bool keel_query_now(keel_world *world, const keel_query_def *def, keel_hit *hits, uint32_t capacity,
                             uint32_t *count);

// After each later step, keel_body_get on a watched body costs no read, until some body is added, removed or changed.
KEEL_API bool keel_body_watch(keel_world *world, keel_body body, bool watched);

#endif
