// How far two bodies have drifted relative to each other since their manifold was built.
#pragma once

#include "kernels/physics/space.cl"

#define POSITION_IN(pose) LINEAR_FIELD(pose, Pose, position)
#define ROTATION_IN(pose) QUAT_FIELD(pose, Pose, rotation)

// In 2D a rotation is about z, which saves most of the work.
INLINE Linear rotated(Quat q, Linear v) {
#if DIMENSIONS == 3
    return linear_of(quat_rotate(q, VEC_OF_LINEAR(v)));
#else
    Real twice = 2.0f * q.v.z, cosine = 1.0f - twice * q.v.z, sine = twice * q.w;
    return (Linear){{cosine * v.axis[0] - sine * v.axis[1], sine * v.axis[0] + cosine * v.axis[1]}};
#endif
}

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
