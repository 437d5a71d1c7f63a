// Shapes. Sizes are full sizes in metres. A world of two dimensions ignores every z and depth.
#ifndef KEEL_SHAPE_H
#define KEEL_SHAPE_H

#include "keel/world.h"

// Opaque: make one with the functions below. One that could not be made has a kind of 0, and no body accepts it.
typedef struct keel_shape {
    uint32_t kind;
    float size[3];
    uint64_t geometry;
    uint64_t reserved;
} keel_shape;

KEEL_API keel_shape keel_box(float width, float height, float depth);
// A circle in two dimensions.
KEEL_API keel_shape keel_sphere(float radius);
// The height is from tip to tip, along y.
KEEL_API keel_shape keel_capsule(float radius, float height);

#endif
