// Range checks on numbers, vectors and quaternions.
#include "def/range.h"

#include "base/error.h"

#include <math.h>

bool range_check(const char *field, float value, float low, float high) {
    return (value >= low && value <= high) || FAIL("%s: must be from %g to %g, not %g", field, low, high, value);
}

static bool components_check(const char *field, keel_vec3 value, float most) {
    return range_check(field, value.x, -most, most) && range_check(field, value.y, -most, most) &&
           range_check(field, value.z, -most, most);
}

bool vector_check(const char *field, keel_vec3 value) {
    return components_check(field, value, LARGEST_VALUE);
}

bool strength_check(const char *field, keel_vec3 value) {
    return components_check(field, value, LARGEST_VALUE * LARGEST_VALUE * LARGEST_VALUE);
}

bool rotation_check(const char *field, keel_quat rotation) {
    const keel_quat q = rotation;
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (length > 1e-6F && isfinite(length)) || FAIL("%s: a quaternion must be finite and not zero", field);
}
