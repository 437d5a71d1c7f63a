// The movers' benchmark: characters that walk over a mesh with stairs and crates. movers.c does all that engines share.
#pragma once

#include "keel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Yard {
    keel_vec3 *vertices, *crates, *walkers; // the crates' centres, and the walkers' feet
    uint32_t *indices;
    uint32_t vertex_count, triangle_count, crate_count, walker_count;
    float crate_size, crate_density, speed; // m, kg/m3 and m/s
    bool times_moves;                       // it may then slow the tick
} Yard;

// A level direction of length 1.
keel_vec3 yard_steer(uint32_t walker, uint32_t tick);

// What an engine supplies. The walkers are Keel's default capsules, and a tick is 1/60 s.
typedef struct Walkers Walkers;
Walkers *walkers_create(const Yard *yard);
bool walkers_step(Walkers *walkers, uint32_t tick);
// So far, in sweeping the characters and nothing else: not in steering them, nor in the crates' physics.
double walkers_moving_seconds(const Walkers *walkers);
// Returns whether it stands on something.
bool walkers_feet(Walkers *walkers, uint32_t walker, keel_vec3 *feet);
void walkers_destroy(Walkers *walkers);

#ifdef __cplusplus
}
#endif
