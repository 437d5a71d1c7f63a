// Boxes, spheres, capsules and cylinders: their rows in the shape table, and their mass properties.
#pragma once

#include "keel/body.h"
#include "kernels/physics/shape/shape.h"
#include "physics/shape/mass.h"

// Sets only the geometric fields.
Shape shape_from_def(const keel_shape *def, uint32_t dimensions);
MassProperties shape_mass(const Shape *shape, float density, uint32_t dimensions);
