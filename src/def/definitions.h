// The rules for public definitions, shared by the API and the file readers. Errors start with the field's name.
#pragma once

#include "def/shape_def.h"
#include "keel/keel.h"

#include <stddef.h>

// Floats resolve 6 cm at this distance, and the squares of such numbers stay finite.
#define LARGEST_VALUE 1e6F

// Copies a caller's struct over `defaults`, so that a program built with an older, shorter struct still works.
bool definition_read(void *defaults, const void *given, const char *type_name);
// Copies as much of `result` as the caller's struct has room for.
bool definition_write(void *given, const void *result, const char *type_name);
// Writes as many results as fit into a caller's array, whose first item gives the size of each.
bool definitions_write(void *given, uint32_t capacity, const void *results, uint32_t count, const char *type_name);

bool range_check(const char *field, float value, float low, float high);
bool rotation_check(const char *field, keel_quat rotation);
bool vector_check(const char *field, keel_vec3 value);
// For forces and impulses, which grow with mass.
bool strength_check(const char *field, keel_vec3 value);
bool world_def_check(const keel_world_def *def);
bool body_def_check(const keel_body_def *def, uint32_t dimensions);
bool character_def_check(const keel_character_def *def);
bool character_scale_check(keel_vec3 scale);
bool filter_check(const keel_filter *filter);
bool motor_check(float speed, float force);
// All but its bodies, which only a world knows.
bool joint_def_check(const keel_joint_def *def);
