// The device state of each instance that can be a ragdoll.
#ifndef KERNELS_ANIMATION_RAGDOLL_TABLES_H
#define KERNELS_ANIMATION_RAGDOLL_TABLES_H

#include "kernels/animation/types.h"

// Seconds, for the fades into a ragdoll and out of it.
#define RAGDOLL_FALL_TIME 0.15f
#define RAGDOLL_RISE_TIME 0.4f

// Everything from `is_wanted` on starts zeroed.
typedef struct Ragdoll {
    uint32_t instance, first_bone;
    uint32_t is_wanted; // animator_add_ragdoll has been called since the last restart
    uint32_t has_played;
    uint32_t is_driven;
    uint32_t measuring_ticks; // left in which the old motion is extrapolated, to measure the fade's offset
    float left, time;         // of the fade, in seconds
} Ragdoll;

// One for each node. Matrices are the rows of an Affine.
typedef struct RagdollBone {
    uint32_t driven; // its index among the driven matrices, or NO_INDEX
    uint32_t frame;  // the node that its fade is relative to, or NO_INDEX for the world
    float rotation[3], rotation_rate[3],
        velocity[3];                // the fade's offset as an MRP, its rate, and the offset's linear velocity
    float residual[12];             // the offset without its rotation: translation, scale and shear
    float last[12], earlier[12];    // as displayed one and two ticks ago, relative to `frame`
    float animated[12], target[12]; // scratch, in world space
} RagdollBone;

#endif
