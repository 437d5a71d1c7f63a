// From the definition of a box or a round shape to its row in the table, and to its mass.
#pragma once

#include "keel/body.h"
#include "kernels/physics/types.h"

typedef struct ShapeMass {
    float mass;
    float inertia[3]; // about its own axes; only z in two dimensions
    float reach;      // how far it extends from its centre
} ShapeMass;

// Fills in the geometry alone.
Shape shape_from_def(const keel_shape *def, uint32_t dimensions);
ShapeMass shape_mass(const Shape *shape, float density, uint32_t dimensions);
