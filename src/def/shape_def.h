// The contents of the opaque keel_shape, and their validation.
#pragma once

#include "keel/body.h"

typedef enum ShapeDefKind {
    SHAPE_DEF_NONE,
    SHAPE_DEF_BOX,
    SHAPE_DEF_SPHERE,
    SHAPE_DEF_CAPSULE,
    // The geometry of the rest is stored in a world.
    SHAPE_DEF_HULL,
    SHAPE_DEF_MESH,
    SHAPE_DEF_HEIGHT_FIELD,
    SHAPE_DEF_CHAIN,
    SHAPE_DEF_COMPOUND,
    SHAPE_DEF_KINDS
} ShapeDefKind;

// Indices into keel_shape.size for a sphere or capsule. A box has its full extents along x, y and z.
enum { SHAPE_DEF_RADIUS, SHAPE_DEF_HEIGHT };

// A handle to geometry in a world's shape store.
keel_shape shape_def_made(ShapeDefKind kind, uint64_t geometry, uint32_t dimensions, bool is_static_only);
// The kind's name for messages, such as "height field".
const char *shape_def_name(const keel_shape *shape);

// Errors start with "shape: ".
bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions);
