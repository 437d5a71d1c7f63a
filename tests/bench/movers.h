// The character controller benchmark: characters walk over a mesh with stairs and crates. movers.c has all that the
// engines share.
#pragma once

#include "keel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Terrain {
    keel_vec3 *vertices, *crates, *movers; // the crates' centres, and the characters' feet
    uint32_t *indices;
    uint32_t vertex_count, triangle_count, crate_count, mover_count;
    float crate_size, crate_density, speed; // m, kg/m3 and m/s
    bool times_moves;                       // time only the characters' moves, which may slow the whole tick
} Terrain;

// The character's direction of travel: a horizontal unit vector.
keel_vec3 steering_direction(uint32_t mover, uint32_t tick);

// The interface that each engine implements. The characters are Keel's default capsules, and a tick is 1/60 s.
typedef struct Movers Movers;
Movers *movers_create(const Terrain *terrain);
bool movers_step(Movers *movers, uint32_t tick);
// The time spent so far in moving the characters: not in steering them, nor in the crates' physics.
double movers_move_seconds(const Movers *movers);
// Returns whether the character is grounded.
bool movers_feet(Movers *movers, uint32_t mover, keel_vec3 *feet);
void movers_destroy(Movers *movers);

#ifdef __cplusplus
}
#endif
