// From a shape's definition to its row in the table, and to its mass.
#pragma once

#include "keel/body.h"
#include "kernels/physics/types.h"

typedef struct ShapeMass {
    float mass;
    float inertia[3]; // about its own axes
    float reach;      // how far it extends from its centre
} ShapeMass;

// Fills in the geometry alone.
Shape shape_from_def(const keel_shape *def);
ShapeMass shape_mass(const Shape *shape, float density);
