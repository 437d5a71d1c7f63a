// What a keel_shape holds, and the rules for one.
#pragma once

#include "keel/body.h"

typedef enum ShapeDefKind {
    SHAPE_DEF_NONE,
    SHAPE_DEF_BOX,
    SHAPE_DEF_SPHERE,
    SHAPE_DEF_CAPSULE,
    // The rest are made in a world.
    SHAPE_DEF_HULL,
    SHAPE_DEF_MESH,
    SHAPE_DEF_HEIGHT_FIELD,
    SHAPE_DEF_CHAIN,
    SHAPE_DEF_COMPOUND,
    SHAPE_DEF_KINDS
} ShapeDefKind;

// The value that stands for geometry in a world's store.
keel_shape shape_def_made(ShapeDefKind kind, uint64_t geometry, uint32_t dimensions, bool is_static_only);
// Such as "height field".
const char *shape_def_name(const keel_shape *shape);

// Errors start with "shape: ".
bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions);
