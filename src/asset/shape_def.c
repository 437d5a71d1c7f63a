#include "asset/definitions.h"
#include "base/error.h"

keel_shape keel_box(float width, float height, float depth) {
    return (keel_shape){.kind = SHAPE_DEF_BOX, .size = {width, height, depth}};
}

keel_shape keel_sphere(float radius) {
    return (keel_shape){.kind = SHAPE_DEF_SPHERE, .size = {radius}};
}

keel_shape keel_capsule(float radius, float height) {
    return (keel_shape){.kind = SHAPE_DEF_CAPSULE, .size = {radius, height}};
}

static bool size_check(const char *field, float value) {
    return range_check(field, value, 1e-4F, LARGEST_VALUE);
}

bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions) {
    (void)type;
    const float *size = shape->size;
    switch (shape->kind) {
    case SHAPE_DEF_BOX:
        return size_check("shape: a box's width", size[0]) && size_check("shape: a box's height", size[1]) &&
               (dimensions == 2 || size_check("shape: a box's depth", size[2]));
    case SHAPE_DEF_SPHERE:
        return size_check("shape: a sphere's radius", size[0]);
    case SHAPE_DEF_CAPSULE:
        return size_check("shape: a capsule's radius", size[0]) &&
               range_check("shape: a capsule's height, tip to tip", size[1], 2 * size[0], LARGEST_VALUE);
    default:
        return FAIL("shape: a body needs one, such as keel_box(1, 1, 1)");
    }
}
