// Makes and validates keel_shape values.
#include "def/shape_def.h"

#include "base/error.h"
#include "def/range.h"

keel_shape keel_box(float width, float height, float depth) {
    return (keel_shape){.kind = SHAPE_DEF_BOX, .size = {width, height, depth}};
}

keel_shape keel_sphere(float radius) {
    return (keel_shape){.kind = SHAPE_DEF_SPHERE, .size = {radius}};
}

keel_shape keel_capsule(float radius, float height) {
    return (keel_shape){.kind = SHAPE_DEF_CAPSULE, .size = {radius, height}};
}

keel_shape keel_cylinder(float radius, float height) {
    return (keel_shape){.kind = SHAPE_DEF_CYLINDER, .size = {radius, height}};
}

// What keel_shape.size holds for a shape whose geometry is stored in a world.
enum { STORED_DIMENSIONS, STORED_STATIC_ONLY };

keel_shape shape_def_made(ShapeDefKind kind, uint64_t geometry, uint32_t dimensions, bool is_static_only) {
    return (keel_shape){.kind = kind,
                        .size = {[STORED_DIMENSIONS] = (float)dimensions, [STORED_STATIC_ONLY] = is_static_only},
                        .geometry = geometry};
}

const char *shape_def_name(const keel_shape *shape) {
    static const char *const names[SHAPE_DEF_KINDS] = {"shape", "box",          "sphere", "capsule",  "hull",
                                                       "mesh",  "height field", "chain",  "compound", "cylinder"};
    return names[shape->kind < SHAPE_DEF_KINDS ? shape->kind : SHAPE_DEF_NONE];
}

static bool stored_shape_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions) {
    if (shape->size[STORED_DIMENSIONS] != (float)dimensions) {
        return FAIL("shape: this %s was made in another world, of %g dimensions", shape_def_name(shape),
                    shape->size[STORED_DIMENSIONS]);
    }
    return shape->size[STORED_STATIC_ONLY] == 0 || type == KEEL_STATIC ||
           FAIL("shape: a %s%s can only be static: give a body that moves a hull, or a compound of hulls",
                shape_def_name(shape), shape->kind == SHAPE_DEF_COMPOUND ? " with a mesh, height field or chain" : "");
}

static bool size_check(const char *field, float value) {
    return range_check(field, value, 1e-4F, LARGEST_VALUE);
}

bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions) {
    if (shape_def_is_stored(shape)) {
        return stored_shape_check(shape, type, dimensions);
    }
    const float *size = shape->size;
    switch (shape->kind) {
    case SHAPE_DEF_BOX:
        return size_check("shape: a box's width", size[0]) && size_check("shape: a box's height", size[1]) &&
               (dimensions == 2 || size_check("shape: a box's depth", size[2]));
    case SHAPE_DEF_SPHERE:
        return size_check("shape: a sphere's radius", size[SHAPE_DEF_RADIUS]);
    case SHAPE_DEF_CAPSULE:
        return size_check("shape: a capsule's radius", size[SHAPE_DEF_RADIUS]) &&
               range_check("shape: a capsule's height, tip to tip", size[SHAPE_DEF_HEIGHT], 2 * size[SHAPE_DEF_RADIUS],
                           LARGEST_VALUE);
    case SHAPE_DEF_CYLINDER:
        return size_check("shape: a cylinder's radius", size[SHAPE_DEF_RADIUS]) &&
               size_check("shape: a cylinder's height", size[SHAPE_DEF_HEIGHT]);
    default:
        return FAIL("shape: a body needs one, such as keel_box(1, 1, 1)");
    }
}
