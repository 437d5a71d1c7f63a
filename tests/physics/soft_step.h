// The soft step for one tick with no warm start: one contact point at a time, in double precision.
#pragma once

#include "tests/physics/inspection.h"

typedef struct Triple {
    double x, y, z;
} Triple;

typedef struct PlainBody {
    double mass; // 0 if it cannot yield
    Triple inertia;
    float rotation[4];
    Triple velocity, spin, moved, turned;
    uint32_t spills; // its contacts that have no colour
} PlainBody;

// Takes the contacts' geometry and order from the tick that the device ran. Bodies are by index.
void soft_step(PlainBody *bodies, const Inspection *before, const Inspection *after);

static inline Triple triple_of(const float v[3]) {
    return (Triple){v[0], v[1], v[2]};
}

double triple_distance(Triple a, Triple b);
// In world space.
Triple angular_momentum(const float rotation[4], Triple inertia, Triple spin);
// About the centre of a box, or of a sphere, which is a box with no size and a radius.
PlainBody plain_body(Triple size, double radius, double density);
