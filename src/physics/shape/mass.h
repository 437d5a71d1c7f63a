// Sums mass and its moments, and finds the centre and the principal axes.
#pragma once

#include "physics/pose.h"

// Starts zeroed. Moments are about the origin.
typedef struct Solid {
    double mass, first[3], second[3][3];
} Solid;

typedef struct Balance {
    Pose centre; // its axes are the principal ones
    float mass;
    float inertia[3]; // only z in two dimensions
} Balance;

// Adds, at a density of 1, the tetrahedron between the origin and a triangle that is anticlockwise from outside. In
// two dimensions it adds the triangle between the origin and the first two corners.
void solid_add_cone(Solid *solid, const float *const corners[3], uint32_t dimensions);
void solid_add_body(Solid *solid, const Balance *body, uint32_t dimensions);
// The solid has some mass.
Balance solid_balance(const Solid *solid, uint32_t dimensions);
