// Distances and shape casts for boxes, spheres and capsules, by numerical search in double precision. No code is shared
// with the kernels.
#pragma once

#include "keel/base.h"

typedef struct Solid {
    bool is_box;
    double centre[3], axes[3][3];
    double half[3], radius; // a sphere or capsule is a segment along its y axis, rounded by the radius
} Solid;

void solid_place(Solid *solid, keel_vec3 position, keel_quat rotation);
// Negative inside.
double solid_distance(const Solid *solid, const double point[3]);
Solid solid_moved(Solid solid, keel_vec3 translation, double fraction);
// Negative if they overlap.
double solid_gap(const Solid *a, const Solid *b);

typedef struct CastResult {
    double least_gap; // over the whole cast
    double fraction;  // at which they first touch, or infinity
} CastResult;

CastResult solid_cast(const Solid *moving, keel_vec3 translation, const Solid *still);
