// Bodies' rotations, and how far two bodies have moved against each other since their manifold was built.
#pragma once

#include "kernels/physics/space.cl"
#include "kernels/physics/types.h"

INLINE Linear linear_at(Fields row, int first) {
    return linear_of(vec_at(row, first));
}

// In two dimensions a rotation is about z, which leaves out most of the work.
INLINE Linear rotated(Quat q, Linear v) {
#if DIMENSIONS == 3
    return linear_of(quat_rotate(q, VEC_OF_LINEAR(v)));
#else
    Real twice = 2.0f * q.v.z, cosine = 1.0f - twice * q.v.z, sine = twice * q.w;
    return (Linear){{cosine * v.at[0] - sine * v.at[1], sine * v.at[0] + cosine * v.at[1]}};
#endif
}

// Turns by b, then by a.
INLINE Quat combined(Quat a, Quat b) {
#if DIMENSIONS == 3
    return quat_mul(a, b);
#else
    return quat(vec(0, 0, a.w * b.v.z + a.v.z * b.w), a.w * b.w - a.v.z * b.v.z);
#endif
}

// Of b, in a's frame.
INLINE Twist drift_since(Fields built_at, Fields pose_a, Fields pose_b) {
    Quat into_a = quat_inverse(quat_at(pose_a, 4));
    Linear position = rotated(into_a, linear_add(linear_at(pose_b, 0), linear_at(pose_a, 0), -1.0f));
    Quat turned = combined(combined(into_a, quat_at(pose_b, 4)), quat_inverse(quat_at(built_at, 4)));
    return (Twist){linear_add(position, linear_at(built_at, 0), -1.0f),
                   angular_of(vec_scale(turned.v, turned.w < 0 ? (Real)-2 : (Real)2))};
}
