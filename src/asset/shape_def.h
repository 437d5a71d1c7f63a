// What a keel_shape holds, and the rules for one.
#pragma once

#include "keel/body.h"

typedef enum ShapeDefKind { SHAPE_DEF_NONE, SHAPE_DEF_BOX, SHAPE_DEF_SPHERE, SHAPE_DEF_CAPSULE } ShapeDefKind;

// Errors start with "shape: ".
bool shape_def_check(const keel_shape *shape, keel_body_type type, uint32_t dimensions);
