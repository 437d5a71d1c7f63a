// Mass properties: sums volume integrals, and finds the centre of mass and the principal axes of inertia.
#pragma once

#include "physics/pose.h"

// The mass, and its first and second moments about the origin. Starts zeroed.
typedef struct MassMoments {
    double mass, first[3], second[3][3];
} MassMoments;

typedef struct MassProperties {
    Pose centre; // its axes are the principal ones
    float mass;
    float inertia[3]; // only z in two dimensions
} MassProperties;

// Adds, at a density of 1, the tetrahedron between the origin and a triangle that is anticlockwise from outside. In
// two dimensions it adds the triangle between the origin and the first two corners.
void moments_add_simplex(MassMoments *moments, const float *const corners[3], uint32_t dimensions);
void moments_add_part(MassMoments *moments, const MassProperties *body, uint32_t dimensions);
// The mass must be above 0.
MassProperties mass_from_moments(const MassMoments *moments, uint32_t dimensions);
