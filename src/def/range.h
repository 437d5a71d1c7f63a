// Range checks on single values. NaN always fails, and errors start with the field's name.
#pragma once

#include "keel/base.h"

// The limit for most values. Floats resolve 6 cm at this distance, and the squares of such numbers stay finite.
#define LARGEST_VALUE 1e6F

bool range_check(const char *field, float value, float low, float high);
bool rotation_check(const char *field, keel_quat rotation);
bool vector_check(const char *field, keel_vec3 value);
// For forces and impulses, which scale with mass and so get a higher limit.
bool strength_check(const char *field, keel_vec3 value);
