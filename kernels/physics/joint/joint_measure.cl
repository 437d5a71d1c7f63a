// The kernel that measures joints for keel_joint_get, with the solver's own rows.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"

INLINE Twist twist_of_body(const global Motion *motions, Index body) {
    Fields motion = gather(motions, body);
    return (Twist){LINEAR_FIELD(motion, Motion, velocity), ANGULAR_FIELD(motion, Motion, angular_velocity)};
}

// Adds what needs no rows.
INLINE JointMeasure with_frames(JointMeasure measure, const global Joint *joint, const global Pose *poses) {
    Frame a = frame_mul(frame_of_body(poses, joint->body_a), FRAME_OF(joint->frame_a));
    Frame b = frame_mul(frame_of_body(poses, joint->body_b), FRAME_OF(joint->frame_b));
    float4 relative = rotation_mul(inverse_rotation(a.rotation), b.rotation);
    vstore4(relative * sign_of(relative.w), 0, measure.rotation);
    vstore3(a.position, 0, measure.anchor_a);
    vstore3(b.position, 0, measure.anchor_b);
    vstore3(LOAD3(joint->force), 0, measure.force);
    vstore3(LOAD3(joint->torque), 0, measure.torque);
    Axes axes = axes_of(relative);
    measure.swing = joint->features & SWINGS ? atan2(length(axes.x.yz), axes.x.x) : 0;
    if (joint->features & IS_WHEEL) {
        measure.spin = atan2(axes.z.x, axes.x.x);
        measure.steering = DIMENSIONS == 3 ? atan2(axes.y.z, axes.y.y) : 0;
    }
    return measure;
}

// `first` is a multiple of LANES.
KERNEL measure_joints(uint first, uint joint_end, const global Joint *joints, const global Pose *poses,
                      const global Motion *motions, global JointMeasure *measures) {
    FOR_EACH (group, divide_up(joint_end - first, LANES)) {
        Index place = first + group * LANES + LANE_NUMBERS, index = place < joint_end ? place : (Index)0;
        Fields ids = gather(joints, JOINT_ROW(index, kind));
        Index a = INDEX_FIELD(ids, Joint, body_a), b = INDEX_FIELD(ids, Joint, body_b);
        Fields pose_a = gather(poses, a), pose_b = gather(poses, b);
        JointLanes joint = {INDEX_FIELD(ids, Joint, features), .used = ~0U};
        gather_settings(&joint, joints, index);
        JointFrames frames = gather_frames(joints, index, rotation_or_none(ROTATION_IN(pose_a), a == 0),
                                           rotation_or_none(ROTATION_IN(pose_b), b == 0),
                                           linear_sub(POSITION_IN(pose_b), POSITION_IN(pose_a)));
        JointRows rows;
        joint_rows(&rows, &joint, &frames);
        Twist of_a = twist_of_body(motions, a), of_b = twist_of_body(motions, b);
        Mask is_free = has(&joint, SPANS_GAP | SLIDES | TWISTS);
        Reals positions = {is_free ? rows.coordinate.position : (Real)0};
        Reals speeds = {is_free ? speed_along(rows.coordinate, of_a, of_b) / lane_max(rows.speed_ratio, 1e-6f)
                                : (Real)0};
        Reals spins = {has(&joint, IS_WHEEL) ? speed_along(rows.free[WHEEL_SPIN], of_a, of_b) : (Real)0};
        for (uint lane = 0, i = first + group * LANES; lane < LANES && i < joint_end; lane++, i++) {
            JointMeasure measure = {positions.lane[lane], speeds.lane[lane], .spin_speed = spins.lane[lane]};
            measures[i] = with_frames(measure, joints + i, poses);
        }
    }
}
