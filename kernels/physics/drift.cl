// How far two bodies have moved against each other since their manifold was built.
#pragma once

#include "kernels/compute/lane_math.cl"
#include "kernels/physics/types.h"

// Of b, in a's frame.
typedef struct Drift {
    Vec position, angle;
} Drift;

INLINE Drift drift_since(Fields built_at, Fields pose_a, Fields pose_b) {
    Quat into_a = quat_inverse(quat_at(pose_a, 4));
    Vec position = quat_rotate(into_a, vec_sub(vec_at(pose_b, 0), vec_at(pose_a, 0)));
    Quat turned = quat_mul(quat_mul(into_a, quat_at(pose_b, 4)), quat_inverse(quat_at(built_at, 4)));
    Drift drift = {vec_sub(position, vec_at(built_at, 0)), vec_scale(turned.v, turned.w < 0 ? (Real)-2 : (Real)2)};
    return drift;
}
