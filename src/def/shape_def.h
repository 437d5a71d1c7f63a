// The contents of the opaque keel_shape, and their validation.
#pragma once

#include "keel/body.h"

typedef enum ShapeDefKind {
    SHAPE_DEF_NONE,
    SHAPE_DEF_BOX,
    SHAPE_DEF_SPHERE,
    SHAPE_DEF_CAPSULE,
    SHAPE_DEF_HULL,
    SHAPE_DEF_MESH,
    SHAPE_DEF_HEIGHT_FIELD,
    SHAPE_DEF_CHAIN,
    SHAPE_DEF_COMPOUND,
    SHAPE_DEF_CYLINDER,
    SHAPE_DEF_KINDS
} ShapeDefKind;

// Whether its geometry is stored in a world. The other kinds are primitives, which are plain values.
static inline bool shape_def_is_stored(const keel_shape *shape) {
    return shape->kind >= SHAPE_DEF_HULL && shape->kind <= SHAPE_DEF_COMPOUND;
}

// Indices into keel_shape.size for a sphere, capsule or cylinder. A box has its full extents along x, y and z.
enum { SHAPE_DEF_RADIUS, SHAPE_DEF_HEIGHT };

// A handle to geometry in a world's shape store.
keel_shape shape_def_made(ShapeDefKind kind, uint64_t geometry, uint32_t dimensions, bool is_static_only);
// The kind's name for messages, such as "height field".
const char *shape_def_name(const keel_shape *shape);

// Errors start with "shape: ".
bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions);
