// The kernel that measures joints for keel_joint_get, with the solver's own rows.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"

INLINE float speed_along(JointRow row, const global Motion *a, const global Motion *b) {
    return dot(row.linear, LOAD3(b->velocity) - LOAD3(a->velocity)) + dot(row.angular_b, LOAD3(b->angular_velocity)) -
           dot(row.angular_a, LOAD3(a->angular_velocity));
}

KERNEL measure_joints(uint joint_end, const global Joint *joints, const global Pose *poses,
                      const global Motion *motions, global JointMeasure *measures) {
    FOR_EACH (i, joint_end) {
        const global Joint *joint = joints + i;
        const global Motion *of_a = motions + joint->body_a, *of_b = motions + joint->body_b;
        Frame body_a = frame_of_body(poses, joint->body_a), body_b = frame_of_body(poses, joint->body_b);
        Anchor a = anchor_of(body_a.rotation, &joint->frame_a), b = anchor_of(body_b.rotation, &joint->frame_b);
        JointRows rows;
        joint_rows(&rows, joint, a, b, (body_b.position - body_a.position) + (b.arm - a.arm));
        JointMeasure measure = {.position = rows.coordinate.position,
                                .speed = speed_along(rows.coordinate, of_a, of_b) / max(rows.speed_ratio, 1e-6f)};
        float4 relative = rotation_mul(inverse_rotation(a.rotation), b.rotation);
        vstore4(relative * sign_of(relative.w), 0, measure.rotation);
        vstore3(body_a.position + a.arm, 0, measure.anchor_a);
        vstore3(body_b.position + b.arm, 0, measure.anchor_b);
        vstore3(LOAD3(joint->force), 0, measure.force);
        vstore3(LOAD3(joint->torque), 0, measure.torque);
        if (joint->kind == JOINT_BALL) {
            measure.swing = rows.cone.position;
        }
        if (joint->kind == JOINT_WHEEL) {
            Axes wheel = axes_of(relative);
            measure.spin = atan2(wheel.z.x, wheel.x.x);
            measure.spin_speed = speed_along(rows.free[WHEEL_SPIN], of_a, of_b);
            measure.steering = DIMENSIONS == 3 ? atan2(wheel.y.z, wheel.y.y) : 0;
        }
        measures[i] = measure;
    }
}
