// Gives the joints' state between ticks, from a host copy that is read on demand.
#include "physics/joint/joint_internal.h"
#include "physics/pose.h"

// A get reads its joint's block. Once MEASURED_BLOCKS have been read, or if there are no more than that, it reads all.
enum { BLOCK_JOINTS = 256 };

static bool is_measured(const Joints *joints, uint32_t index) {
    bool is_read = joints->measured_count > MEASURED_BLOCKS;
    for (uint32_t i = 0; !is_read && i < joints->measured_count; i++) {
        is_read = joints->measured_blocks[i] == index / BLOCK_JOINTS;
    }
    return is_read;
}

// Edits to other joints and bodies stay pending, so that a loop which gets and then steers each joint reads only once.
static bool refresh_measures(Physics *physics, uint32_t index) {
    Joints *joints = &physics->joints;
    const JointRecord *record = &joints->records.items[index];
    bool is_edited =
        record->edit || has_pending_motion(physics, record->body_a) || has_pending_motion(physics, record->body_b);
    if (is_edited && !physics_apply_edits(physics)) {
        return false;
    }
    if (joints->measured_after != physics->tick_count + 1) {
        joints->measured_count = 0;
    }
    if (is_measured(joints, index)) {
        return true;
    }
    // Joints that are still pending may have no row yet.
    uint32_t joint_end = MIN(id_pool_end(&joints->ids), (uint32_t)(physics->other.joints.size / sizeof(Joint)));
    if (!ARRAY_RESERVE(joints->measures, joint_end)) {
        return false;
    }
    buffer_reserve(physics->device, &physics->other.measures, joint_end * sizeof(JointMeasure));
    uint32_t first = 0;
    if (joint_end > MEASURED_BLOCKS * BLOCK_JOINTS && joints->measured_count < MEASURED_BLOCKS) {
        first = index - index % BLOCK_JOINTS, joint_end = MIN(joint_end, first + BLOCK_JOINTS);
        joints->measured_blocks[joints->measured_count++] = index / BLOCK_JOINTS;
    } else {
        joints->measured_count = MEASURED_BLOCKS + 1;
    }
    LAUNCH(physics->program, "measure_joints", joint_end - first, first, joint_end, &physics->other.joints,
           &physics->body.poses, &physics->body.motions, &physics->other.measures);
    bool ok = buffer_read(physics->device, &physics->other.measures, first * sizeof(JointMeasure),
                          joints->measures.items + first, (joint_end - first) * sizeof(JointMeasure));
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
