// The input and output of the collision test's kernel.
#pragma once

#include "kernels/physics/types.h"

#define PROBE_MARGIN 0.05f
#define PROBE_TOLERANCE 2e-4f

typedef struct Probe {
    Shape a, b; // b's position and rotation place it in a's frame
    float motion[3];
    float earlier[3], earlier_turn[3]; // unless both are 0, b was first collided this far away, for an axis to reuse

    float normal[3], gap;
    uint32_t count;
    float points[MAX_POINTS][4];
    float time, cast_normal[3];
} Probe;
