// Gives the joints' state between ticks, from a host copy that is read on demand.
#include "physics/joint/joint_internal.h"
#include "physics/pose.h"

// Edits to other joints and bodies stay pending, so that a loop which gets and then steers each joint reads only once.
static bool refresh_measures(Physics *physics, uint32_t index) {
    Joints *joints = &physics->joints;
    const JointRecord *record = &joints->records.items[index];
    bool is_edited =
        record->edit || has_pending_motion(physics, record->body_a) || has_pending_motion(physics, record->body_b);
    if (is_edited && !physics_apply_edits(physics)) {
        return false;
    }
    if (joints->measured_after == physics->tick_count + 1) {
        return true;
    }
    // Joints that are still pending may have no row yet.
    uint32_t joint_end = MIN(id_pool_end(&joints->ids), (uint32_t)(physics->other.joints.size / sizeof(Joint)));
    if (!ARRAY_RESERVE(joints->measures, joint_end)) {
        return false;
    }
    size_t size = joint_end * sizeof(JointMeasure);
    buffer_reserve(physics->device, &physics->other.measures, size);
    LAUNCH(physics->program, "measure_joints", joint_end, joint_end, &physics->other.joints, &physics->body.poses,
           &physics->body.motions, &physics->other.measures);
    bool ok = buffer_read(physics->device, &physics->other.measures, 0, joints->measures.items, size);
    joints->measured_after = ok ? physics->tick_count + 1 : 0;
    return ok;
}

bool physics_get_joint(Physics *physics, uint32_t index, keel_joint_state *state) {
    if (!refresh_measures(physics, index)) {
        return false;
    }
    const JointMeasure *measure = &physics->joints.measures.items[index];
    Pose axes = joint_axes(&physics->joints.records.items[index].def, physics->dimensions);
    vec3s turned = glms_quat_rotatev(quat_load(axes.rotation), vec3_load(measure->rotation));
    *state = (keel_joint_state){.size = sizeof *state,
                                .position = measure->position,
                                .speed = measure->speed,
                                .force = keel_vec3_load(measure->force),
                                .torque = keel_vec3_load(measure->torque),
                                .anchor_a = keel_vec3_load(measure->anchor_a),
                                .anchor_b = keel_vec3_load(measure->anchor_b),
                                .rotation = {turned.x, turned.y, turned.z, measure->rotation[3]},
                                .swing = measure->swing,
                                .spin = measure->spin,
                                .spin_speed = measure->spin_speed,
                                .steering = measure->steering};
    return true;
}
