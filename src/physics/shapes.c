#include "physics/shapes.h"

#include "asset/definitions.h"

#include <math.h>

Shape shape_from_def(const keel_shape *def) {
    const float *size = def->size;
    Shape shape = {.rotation = {0, 0, 0, 1}, .kind = SHAPE_ROUND, .piece_count = 1};
    if (def->kind == SHAPE_DEF_BOX) {
        shape.kind = SHAPE_BOX;
        for (int axis = 0; axis < 3; axis++) {
            shape.half_size[axis] = size[axis] / 2;
        }
    } else {
        shape.radius = size[0];
        shape.half_size[1] = def->kind == SHAPE_DEF_CAPSULE ? size[1] / 2 - size[0] : 0;
    }
    const float *half = shape.half_size;
    shape.sweep_radius = sqrtf(half[0] * half[0] + half[1] * half[1] + half[2] * half[2]);
    shape.core_radius = shape.radius + fminf(half[0], fminf(half[1], half[2]));
    shape.volume = shape_mass(&shape, 1).mass;
    return shape;
}

ShapeMass shape_mass(const Shape *shape, float density) {
    float x = shape->half_size[0], y = shape->half_size[1], z = shape->half_size[2], r = shape->radius;
    float reach = shape->sweep_radius + r;
    if (shape->kind == SHAPE_BOX) {
        float mass = density * 8 * x * y * z, third = mass / 3;
        return (ShapeMass){mass, {third * (y * y + z * z), third * (x * x + z * z), third * (x * x + y * y)}, reach};
    }
    float barrel = density * (float)M_PI * r * r * 2 * y, caps = density * (float)M_PI * r * r * r * 4 / 3;
    float along = barrel * r * r / 2 + caps * (0.4F * r * r);
    float across = barrel * (r * r / 4 + y * y / 3) + caps * (0.4F * r * r + y * y + 0.75F * y * r);
    return (ShapeMass){barrel + caps, {across, along, across}, reach};
}
