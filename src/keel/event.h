// What happened in the last tick. Contacts are reported for bodies that ask for events, and for sensors.
#ifndef KEEL_EVENT_H
#define KEEL_EVENT_H

#include "keel/character.h"
#include "keel/joint.h"

// A later Keel may add kinds: ignore any that you do not know.
typedef enum keel_event_type {
    KEEL_EVENT_BEGIN = 1, // two bodies began to touch, or one to overlap a sensor
    KEEL_EVENT_HIT,       // they collided at more than 1 m/s
    KEEL_EVENT_END,       // they parted, or one was removed
    KEEL_EVENT_BREAK,     // a joint broke, and is gone
    KEEL_EVENT_LOST,      // body a flew out of the world; it is frozen until it is given a new pose
    KEEL_EVENT_CRUSH,     // body a began to press the character into something else
    KEEL_EVENT_CLIP,      // the character's clip passed an event; the point is its feet, and body a its ground
    KEEL_EVENT_STRIKE     // the character's blow landed, on body a or on the victim
} keel_event_type;

typedef struct keel_event {
    uint32_t size;
    keel_event_type type;
    keel_body body_a, body_b; // a is the sensor, if there is one
    keel_character character; // stands in for body b when that is a character's capsule
    keel_joint joint;
    keel_vec3 point;  // m; for a beginning or a hit
    keel_vec3 normal; // from a to b
    float speed;      // m/s: the closing speed
    float impulse;    // N s, over the tick
    // The name of a clip event, such as "footstep" or "hit_begin", or of the action that struck. It lasts as long as
    // the event.
    const char *name;
    keel_character victim; // of a strike: another character, or the one whose ragdoll body a is part of
    keel_layer layer;      // that the clip plays on
    uint32_t right_foot;   // 1 for a gait's right footstep
} keel_event;

#define KEEL_EVENT ((keel_event){.size = sizeof(keel_event)})

// Events last until the next step, and always come in the same order.
KEEL_API uint32_t keel_event_count(const keel_world *world);
// Fills an event that started as KEEL_EVENT.
KEEL_API bool keel_event_get(const keel_world *world, uint32_t index, keel_event *event);

#endif
