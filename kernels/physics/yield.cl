// A character's kinematic proxy has the character's mass against a push from the side, so that the solver shares
// momentum between it and all the bodies behind the push. The mover then follows the proxy.
#pragma once

#include "kernels/physics/math.cl"
#include "kernels/physics/types.h"

// A normal with more than this along a character's up axis meets its head or its feet, and not its side.
#define SIDE_NORMAL_LIMIT 0.7f
// A character that is pushed within 30 degrees of a wall's normal is pinned there.
#define MIN_MOBILITY 0.25f

// The fraction of its inverse mass that a proxy has when it is pushed along a horizontal unit vector.
INLINE float mobility_of(const global Yield *yield, float3 direction) {
    float first = dot(direction, LOAD3(yield->walls[0])), second = dot(direction, LOAD3(yield->walls[1]));
    // Sliding along the wall that it meets most squarely must not take it into the other.
    float into = min(min(first, second), 0.0f), other = max(first, second);
    bool is_cornered = into < 0 && other - into * dot(LOAD3(yield->walls[0]), LOAD3(yield->walls[1])) < -0.1f;
    float mobility = 1 - into * into;
    return is_cornered || mobility < MIN_MOBILITY ? 0 : mobility;
}
