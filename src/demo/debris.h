// Short-lived bodies: splinters, spray and sparks. Each shrinks away at the end of its time.
#pragma once

#include "demo/rules.h"

enum { MAX_DEBRIS = 160, DEBRIS_LAYER = 1 << 15 };

// Starts zeroed. A ring: when it is full, a new piece replaces the oldest.
typedef struct Debris {
    keel_body bodies[MAX_DEBRIS];
    float ends_at[MAX_DEBRIS]; // s
    uint32_t next;
} Debris;

typedef struct Burst {
    keel_vec3 point, velocity; // of the burst's centre
    float spread;              // m/s of random velocity on top
    float size, seconds;       // of each piece
    float gravity_scale;
    uint32_t count, color;
} Burst;

// Makes characters ignore the debris layer.
bool debris_start(keel_world *world);
bool debris_tick(Debris *debris, keel_world *world);
// Glowing specks that collide with nothing.
bool debris_burst(Debris *debris, keel_world *world, Play *play, Burst burst);
// Replaces a cube with its six sides, which fly apart and along `blow`.
bool debris_from_crate(Debris *debris, keel_world *world, Play *play, keel_body crate, float side, keel_vec3 blow);
