// Boxes, spheres and capsules by search in double precision, sharing nothing with the kernels.
#pragma once

#include "keel/base.h"

typedef struct Solid {
    bool is_box;
    double centre[3], axes[3][3];
    double half[3], radius; // what is not a box is a segment along its y axis, grown by the radius
} Solid;

void solid_place(Solid *solid, keel_vec3 position, keel_quat rotation);
// Negative inside.
double solid_distance(const Solid *solid, const double point[3]);
Solid solid_moved(Solid solid, keel_vec3 translation, double fraction);
// Negative if they overlap.
double solid_gap(const Solid *a, const Solid *b);

typedef struct Passage {
    double least_gap; // on the whole way
    double fraction;  // at which they first touch, or infinity
} Passage;

Passage solid_pass(const Solid *moving, keel_vec3 translation, const Solid *still);
