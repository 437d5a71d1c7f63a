// A joint's twist: its angle about its own axis.
#pragma once

#include "kernels/physics/joint/joint.h"
#include "kernels/physics/math.cl"

// The result is within half a turn of the middle of the limits, so that it wraps as far from them as possible.
INLINE float twist_angle(float4 relative, const global JointSettings *settings) {
    bool is_limited = settings->upper - settings->lower < 2 * M_PI_F;
    float middle = is_limited ? 0.5f * (settings->lower + settings->upper) : 0;
    float angle = 2 * atan2(relative.x, relative.w) - middle;
    return middle + angle - 2 * M_PI_F * rint(angle / (2 * M_PI_F));
}
