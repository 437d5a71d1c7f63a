// A reference for one tick of the soft step solver, starting from zero impulses: one contact point at a time, in
// doubles.
#pragma once

#include "tests/physics/inspection.h"

typedef struct Vec3d {
    double x, y, z;
} Vec3d;

typedef struct ReferenceBody {
    double mass; // 0 for a static or kinematic body
    Vec3d inertia;
    float rotation[4];
    Vec3d velocity, spin, moved, rotated;
    uint32_t spills; // its contacts that have no graph colour
} ReferenceBody;

// Takes the contacts' geometry and order from the tick that the device ran. Bodies are by index.
void soft_step(ReferenceBody *bodies, const Inspection *before, const Inspection *after);

static inline Vec3d vec3d_of(const float v[3]) {
    return (Vec3d){v[0], v[1], v[2]};
}

double vec3d_distance(Vec3d a, Vec3d b);
// In world space.
Vec3d angular_momentum(const float rotation[4], Vec3d inertia, Vec3d spin);
// The mass and inertia of a box, or of a sphere if the size is 0 and the radius is not.
ReferenceBody reference_body(Vec3d size, double radius, double density);
