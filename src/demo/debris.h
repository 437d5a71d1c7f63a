// Short-lived bodies: splinters, spray and sparks. Each shrinks away at the end of its time.
#pragma once

#include "demo/rules.h"

enum { MOST_DEBRIS = 160, DEBRIS_LAYER = 1 << 15 };

// Starts zeroed. The oldest gives way to a new one.
typedef struct Debris {
    keel_body bodies[MOST_DEBRIS];
    float ends_at[MOST_DEBRIS]; // s
    uint32_t next;
} Debris;

typedef struct Burst {
    keel_vec3 point, velocity; // of its middle
    float spread;              // m/s away from that
    float size, seconds;       // of each piece
    float gravity_scale;
    uint32_t count, color;
} Burst;

// Lets characters walk through it.
bool debris_start(keel_world *world);
bool debris_tick(Debris *debris, keel_world *world);
// Glowing specks that meet nothing.
bool debris_burst(Debris *debris, keel_world *world, Play *play, Burst burst);
// Replaces a cube with its six sides, which fly apart and along `blow`.
bool debris_from_crate(Debris *debris, keel_world *world, Play *play, keel_body crate, float side, keel_vec3 blow);
