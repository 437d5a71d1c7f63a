// The kernels that create, change, remove and break joints.
#pragma once

#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"
#include "kernels/physics/joint/joint.h"

INLINE Pose anchor_on(const global Pose *poses, uint body, Pose anchor) {
    Frame local_frame = frame_inv_mul(frame_of_body(poses, body), FRAME_OF(anchor));
    float3 p = local_frame.position;
    float4 q = local_frame.rotation;
    return (Pose){{p.x, p.y, p.z}, 0, {q.x, q.y, q.z, q.w}};
}

// Applies the host's joint edits. A joint that is replaced or removed loses its pair.
KERNEL edit_joints(uint count, const global JointEdit *joint_edits, const global Pose *poses, global Joint *joints,
                   global Pair *pairs) {
    FOR_EACH (i, count) {
        JointEdit edit = joint_edits[i];
        global Joint *joint = joints + edit.joint;
        if (edit.action == JOINT_CHANGE) {
            joint->settings = edit.settings;
            for (uint row = MOTOR_ROWS; row < LOWER_LIMIT_ROW; row++) {
                joint->impulses[row] *= edit.settings.motor_force > 0;
            }
            continue;
        }
        if (joint->pair) {
            pairs[joint->pair].flags |= PAIR_TO_REMOVE;
        }
        Joint made = {.kind = edit.kind, .body_a = edit.body_a, .body_b = edit.body_b, .settings = edit.settings};
        made.frame_a = edit.action == JOINT_RESTORE ? edit.anchor_a : anchor_on(poses, edit.body_a, edit.anchor_a);
        made.frame_b = edit.action == JOINT_RESTORE ? edit.anchor_b : anchor_on(poses, edit.body_b, edit.anchor_b);
        *joint = made;
    }
}

// Lists a new pair for each joint that has none, as the broad phase does for proxies.
KERNEL find_joint_pairs(global Tick *tick, uint joint_end, const global Joint *joints, global uint2 *found) {
    FOR_EACH (i, joint_end) {
        if (joints[i].kind && !joints[i].pair) {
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
