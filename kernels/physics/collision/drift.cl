// How far two bodies have drifted relative to each other since their manifold was built.
#pragma once

#include "kernels/physics/space.cl"

// Rotates by b, then by a.
INLINE Quat combined(Quat a, Quat b) {
#if DIMENSIONS == 3
    return quat_mul(a, b);
#else
    return quat(vec(0, 0, a.w * b.v.z + a.v.z * b.w), a.w * b.w - a.v.z * b.v.z);
#endif
}

// b's displacement from its cached pose, in a's frame.
INLINE Twist drift_since(Fields built_at, Fields pose_a, Fields pose_b) {
    Quat into_a = quat_inverse(ROTATION_IN(pose_a));
    Linear position = rotated(into_a, linear_sub(POSITION_IN(pose_b), POSITION_IN(pose_a)));
    Quat turned = combined(combined(into_a, ROTATION_IN(pose_b)), quat_inverse(ROTATION_IN(built_at)));
    return (Twist){linear_sub(position, POSITION_IN(built_at)),
                   angular_of(vec_scale(turned.v, turned.w < 0 ? (Real)-2 : (Real)2))};
}
