// Closed-form sizes and inertia for the primitive shapes.
#include "physics/shape/primitives.h"

#include "def/definitions.h"

Shape shape_from_def(const keel_shape *def, uint32_t dimensions) {
    const float *size = def->size;
    Shape shape = {.rotation = {0, 0, 0, 1}, .kind = SHAPE_ROUND, .piece_count = 1};
    if (def->kind == SHAPE_DEF_BOX) {
        shape.kind = SHAPE_BOX;
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            shape.half_size[axis] = size[axis] / 2;
        }
    } else if (def->kind == SHAPE_DEF_CYLINDER) {
        shape.kind = dimensions == 3 ? SHAPE_CYLINDER : SHAPE_BOX;
        shape.half_size[0] = shape.half_size[dimensions == 3 ? 2 : 0] = size[SHAPE_DEF_RADIUS];
        shape.half_size[1] = size[SHAPE_DEF_HEIGHT] / 2;
    } else {
        shape.radius = size[SHAPE_DEF_RADIUS];
        shape.half_size[1] = def->kind == SHAPE_DEF_CAPSULE ? size[SHAPE_DEF_HEIGHT] / 2 - shape.radius : 0;
    }
    const float *half = shape.half_size;
    shape.sweep_radius =
        sqrtf(half[0] * half[0] + half[1] * half[1] + (shape.kind == SHAPE_BOX ? half[2] * half[2] : 0));
    shape.core_radius = shape.radius + fminf(half[0], fminf(half[1], half[dimensions - 1]));
    shape.volume = shape_mass(&shape, 1, dimensions).mass;
    return shape;
}

static MassProperties shape_mass_2d(const Shape *shape, Pose centre, float density) {
    float y = shape->half_size[1], r = shape->radius, x = shape->half_size[0] + r;
    float middle = density * 4 * x * y, caps = density * (float)M_PI * r * r;
    float inertia = middle * (x * x + y * y) / 3 + caps * (r * r / 2 + y * y + 8 * y * r / (3 * (float)M_PI));
    return (MassProperties){centre, middle + caps, {0, 0, inertia}};
}

MassProperties shape_mass(const Shape *shape, float density, uint32_t dimensions) {
    Pose centre = {.reach = shape->sweep_radius + shape->radius, .rotation = {0, 0, 0, 1}};
    if (dimensions == 2) {
        return shape_mass_2d(shape, centre, density);
    }
    float x = shape->half_size[0], y = shape->half_size[1], z = shape->half_size[2], r = shape->radius;
    if (shape->kind == SHAPE_BOX) {
        float mass = density * 8 * x * y * z, third = mass / 3;
        return (MassProperties){
            centre, mass, {third * (y * y + z * z), third * (x * x + z * z), third * (x * x + y * y)}};
    }
    if (shape->kind == SHAPE_CYLINDER) {
        float mass = density * (float)M_PI * x * x * 2 * y, about_diameter = mass * (x * x / 4 + y * y / 3);
        return (MassProperties){centre, mass, {about_diameter, mass * x * x / 2, about_diameter}};
    }
    float cylinder = density * (float)M_PI * r * r * 2 * y, caps = density * (float)M_PI * r * r * r * 4 / 3;
    float along = cylinder * r * r / 2 + caps * (0.4F * r * r);
    float across = cylinder * (r * r / 4 + y * y / 3) + caps * (0.4F * r * r + y * y + 0.75F * y * r);
    return (MassProperties){centre, cylinder + caps, {across, along, across}};
}
