// What is kept on the device for each instance whose bones a kernel may dictate.
#ifndef KERNELS_ANIMATION_RAGDOLL_TABLES_H
#define KERNELS_ANIMATION_RAGDOLL_TABLES_H

#include "kernels/animation/types.h"

// Seconds, for the fades into a ragdoll and out of it.
#define RAGDOLL_FALL_TIME 0.15f
#define RAGDOLL_RISE_TIME 0.4f

// All but its first two words start zeroed.
typedef struct Ragdoll {
    uint32_t instance, first_bone;
    uint32_t is_wanted; // since the instance was last restarted
    uint32_t has_played;
    uint32_t is_dictated;
    uint32_t coasting; // ticks for which it still carries on as it was moving, to measure a fade
    float left, time;  // of the fade, in seconds
} Ragdoll;

// One for each node. Matrices are the rows of an Affine.
typedef struct RagdollBone {
    uint32_t dictated;                   // its place among the dictated matrices, or NO_INDEX
    uint32_t frame;                      // the node that its fade is relative to, or NO_INDEX for the world
    float turn[3], spin[3], velocity[3]; // of the fade's offset
    float rest[12];                      // the offset less its turn: a move, and any scale or shear
    float shown[2][12];                  // on the last tick and the one before, relative to the frame
    float animated[12], target[12];      // scratch, in world space
} RagdollBone;

#endif
