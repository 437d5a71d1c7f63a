// Validates public definitions, for the API and the file readers alike. Errors start with the field's name.
#pragma once

#include "def/joint_def.h"
#include "def/range.h"
#include "def/shape_def.h"
#include "def/sized_struct.h"
#include "keel/keel.h"

#include <stddef.h>

bool world_def_check(const keel_world_def *def);
bool body_def_check(const keel_body_def *def, uint32_t dimensions);
// A simulated body may be further out and faster than a new definition is allowed to be.
bool simulated_body_check(const keel_body_def *def, uint32_t dimensions);
bool character_def_check(const keel_character_def *def);
bool character_scale_check(keel_vec3 scale);
bool filter_check(const keel_filter *filter);
