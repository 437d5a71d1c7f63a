// A joint's twist: its angle about its own axis.
#pragma once

#include "kernels/physics/joint/joint.h"
#include "kernels/physics/math.cl"

// The same angle, from -pi to pi.
INLINE float wrapped(float angle) {
    return angle - 2 * M_PI_F * rint(angle / (2 * M_PI_F));
}

INLINE bool has_twist_limits(const global JointSettings *settings) {
    return settings->upper - settings->lower < 2 * M_PI_F;
}

// The result is within half a turn of the middle of the limits, so that it wraps as far from them as possible.
INLINE float twist_angle(float4 relative, const global JointSettings *settings) {
    float middle = has_twist_limits(settings) ? 0.5f * (settings->lower + settings->upper) : 0;
    return middle + wrapped(2 * atan2(relative.x, relative.w) - middle);
}
