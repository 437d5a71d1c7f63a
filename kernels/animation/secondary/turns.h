// A rotation that the program gives to one bone, as the device takes it.
#pragma once

#include "kernels/compute/shared.h"

enum {
    TURN_IN_FIGURE_AXES = 1, // rather than in the bone's own
    TURN_REPLACES = 2,       // it starts from the rest pose rather than from the clips' pose
    TURN_KINDS = 4
};

// Rows are sorted by instance, and then by node.
typedef struct BoneTurn {
    uint32_t instance, node, kind;
    float weight;
    float rotation[4]; // in the figure's axes, x is its left, y its up and z its forward
    float rest[12];    // the rows of an Affine: in model space for the figure's axes, and else relative to its parent
} BoneTurn;
