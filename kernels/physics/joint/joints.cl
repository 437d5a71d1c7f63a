// The kernels that create, change, remove and break joints.
#pragma once

#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"
#include "kernels/physics/joint/joint_measure.cl"

#define FIRST_CLOSING_SPEED 2.0f

INLINE Pose pose_of_anchor(Frame anchor) {
    float3 p = anchor.position;
    float4 q = anchor.rotation;
    return (Pose){{p.x, p.y, p.z}, 0, {q.x, q.y, q.z, q.w}};
}

INLINE Pose anchor_on(const global Pose *poses, uint body, Pose anchor) {
    return pose_of_anchor(frame_inv_mul(frame_of_body(poses, body), FRAME_OF(anchor)));
}

INLINE Pose anchor_moved(Pose change, Pose anchor) {
    Frame moved = frame_mul(FRAME_OF(change), FRAME_OF(anchor));
    return pose_of_anchor(frame(moved.position, renormalized(moved.rotation)));
}

INLINE void change_joint(global Joint *joint, const JointEdit *edit) {
    joint->settings = edit->settings;
    joint->features = features_of((JointKind)joint->kind, edit->settings);
    joint->is_idle = edit->is_idle;
    if (edit->recentres) {
        joint->frame_a = anchor_moved(edit->anchor_a, joint->frame_a);
        joint->frame_b = anchor_moved(edit->anchor_b, joint->frame_b);
    }
    for (uint row = 0; edit->renews && row < JOINT_ROWS; row++) {
        joint->impulses[row] = 0;
    }
    for (uint axis = 0; edit->is_idle && axis < 3; axis++) {
        joint->force[axis] = joint->torque[axis] = 0;
    }
}

// Applies the host's joint edits. A joint that is replaced or removed loses its pair.
KERNEL edit_joints(uint count, const global JointEdit *joint_edits, const global Pose *poses, global Joint *joints,
                   global Pair *pairs) {
    FOR_EACH (i, count) {
        JointEdit edit = joint_edits[i];
        global Joint *joint = joints + edit.joint;
        if (joint->pair && (edit.action != JOINT_CHANGE || edit.renews)) {
            pairs[joint->pair].flags |= PAIR_TO_REMOVE;
            joint->pair = 0;
        }
        if (edit.action == JOINT_CHANGE) {
            change_joint(joint, &edit);
            continue;
        }
        Joint made = {.kind = edit.kind,
                      .body_a = edit.body_a,
                      .body_b = edit.body_b,
                      .is_idle = edit.is_idle,
                      .features = features_of((JointKind)edit.kind, edit.settings),
                      .settings = edit.settings};
        made.frame_a = edit.action == JOINT_RESTORE ? edit.anchor_a : anchor_on(poses, edit.body_a, edit.anchor_a);
        made.frame_b = edit.action == JOINT_RESTORE ? edit.anchor_b : anchor_on(poses, edit.body_b, edit.anchor_b);
        made.closing_speed = edit.action == JOINT_RESTORE ? FIRST_CLOSING_SPEED : 0;
        *joint = made;
    }
}

// Lists a new pair for each joint that has none, as the broad phase does for proxies.
KERNEL find_joint_pairs(global Tick *tick, uint joint_end, const global Joint *joints, global uint2 *found) {
    FOR_EACH (i, joint_end) {
        if (joints[i].kind && !joints[i].pair && !joints[i].is_idle) {
            append_new_pair(tick, found, (uint2)(i, 0));
        }
    }
}

// Appends an event for each joint that the solver has found to be broken.
KERNEL report_broken_joints(const global Tick *tick, uint joint_end, const global Joint *joints,
                            global AppendBufferHeader *device_events) {
    FOR_EACH (i, tick->halt ? 0 : joint_end) {
        if (joints[i].is_broken) {
            *APPEND_BUFFER_TAKE(DeviceEvent, device_events) = (DeviceEvent){.kind = DEVICE_EVENT_BREAK, .proxy_a = i};
        }
    }
}
