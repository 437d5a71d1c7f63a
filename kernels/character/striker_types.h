// The hitboxes of the blows that are landing in one tick. The host lists them afresh for each, and none lasts.
#pragma once

#include "kernels/compute/shared.h"

enum {
    STRIKER_IS_BOX = 1,  // or else a sphere
    STRIKER_IS_RIGID = 2 // it is in metres, whatever its bone's scale
};

// Matrices are the rows of an Affine.
typedef struct Striker {
    float to_bone[12];   // from the cube of -1 to 1. A sphere has only the translation
    float last_bone[12]; // written on the device
    uint32_t bone;       // among those of all instances; NO_INDEX for the front of the chest
    uint32_t flags;
    float radius; // of a sphere, in metres at the character's own scale
} Striker;

// One character's run of strikers.
typedef struct Blow {
    uint32_t slot;
    uint32_t first_striker, striker_count;
    uint32_t was_posed; // the bones are from the last tick, and it has not been teleported since
} Blow;
