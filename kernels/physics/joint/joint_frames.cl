// A joint's two frames in the world, for each lane. In 2D their rotations come down to an axis and an angle.
#pragma once

#include "kernels/physics/joint/joint_features.cl"

typedef struct JointFrames {
    Linear arm_a, arm_b; // from each body's centre to its anchor
    Linear between;      // from a's centre to b's
#if DIMENSIONS == 3
    Quat a, b;
#else
    Linear axis; // a's x
    Real angle;  // of b's frame from a's, about z
    Real sense;  // the z of a hinge's axis, or of a wheel's axle
#endif
} JointFrames;

INLINE Linear gap_of(const JointFrames *frames) {
    return linear_add(frames->between, linear_sub(frames->arm_b, frames->arm_a), 1.0f);
}

// A zeroed row, such as the world's, counts as no rotation.
INLINE Quat rotation_or_none(Quat q, Mask is_null) {
    return quat(q.v, is_null ? (Real)1 : q.w);
}

// Places each lane's frames on bodies that have these rotations.
INLINE JointFrames gather_frames(const global Joint *joints, Index index, Quat body_a, Quat body_b, Linear between) {
    Fields on_a = gather(joints, JOINT_ROW(index, frame_a)), on_b = gather(joints, JOINT_ROW(index, frame_b));
    Quat a = quat_mul(body_a, ROTATION_IN(on_a)), b = quat_mul(body_b, ROTATION_IN(on_b));
    JointFrames frames = {rotated(body_a, POSITION_IN(on_a)), rotated(body_b, POSITION_IN(on_b)), .between = between};
#if DIMENSIONS == 3
    frames.a = a, frames.b = b;
#else
    Quat turned = quat_mul(b, quat_inverse(a));
    Vec axis = quat_rotate(a, vec(1, 0, 0));
    frames.axis = linear_of(axis);
    frames.angle = 2 * lane_atan2(turned.v.z, turned.w);
    frames.sense = axis.z + quat_rotate(b, vec(0, 1, 0)).z < 0 ? (Real)-1 : (Real)1;
#endif
    return frames;
}

INLINE Real lanes_wrapped(Real angle) {
    return angle - 2 * M_PI_F * lane_round(angle * (0.5f * M_1_PI_F));
}

// The rotation as an axis times an angle, the short way round.
INLINE Vec rotation_vector(Quat q) {
    Real sine = lane_max(vec_length(q.v), 1e-15f), ratio = 2 * lane_atan2(sine, fabs(q.w)) / sine;
    return vec_scale(q.v, q.w < 0 ? -ratio : ratio);
}
