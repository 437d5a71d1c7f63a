// Saves and restores joints.
#include "base/row_check.h"
#include "def/joint_def.h"
#include "physics/joint/joint_internal.h"
#include "physics/pose.h"

// It may only gain fields at its end, which are its definition's.
typedef struct SavedJoint {
    uint32_t kind, body_a, body_b, collide;
    Pose frame_a, frame_b; // in the bodies' frames, not their centre-of-mass frames
    float length, lower, upper, cone, spring_hertz, spring_damping, motor_speed, motor_force, break_force, break_torque;
    // The first release's records end here.
    uint32_t wheel_count, has_def;
    keel_joint_def def;
} SavedJoint;

static SavedJoint saved_joint(const Physics *physics, const JointRecord *record, const Joint *row) {
    const keel_joint_def *def = &record->def;
    return (SavedJoint){row->kind,
                        record->body_a,
                        record->body_b,
                        def->collide,
                        pose_combine(physics_body_centre(physics, record->body_a), row->frame_a),
                        pose_combine(physics_body_centre(physics, record->body_b), row->frame_b),
                        .wheel_count = record->wheel_count,
                        .has_def = true,
                        .def = *def};
}

bool joints_save(Physics *physics, ByteWriter *writer) {
    uint32_t count = physics->joints.ids.highest;
    Joint *rows = NEW(Joint, count + 1);
    bool ok =
        rows && buffer_read(physics->device, &physics->other.joints, 0, rows, count ? (count + 1) * sizeof *rows : 0);
    BYTES_PUT(writer, count);
    for (uint32_t index = 1; ok && index <= count; index++) {
        const JointRecord *record = &physics->joints.records.items[index];
        BYTES_PUT(writer, record->generation);
        if (physics_joint_id(physics, index).id) {
            SavedJoint saved = saved_joint(physics, record, &rows[index]);
            saved.def.user_data = writer->is_for_hash ? 0 : saved.def.user_data;
            clear_negative_zeros(writer, &saved.frame_a, 2 * sizeof saved.frame_a);
            bytes_put_block(writer, &saved, sizeof saved);
        }
    }
    free(rows);
    return ok;
}

static keel_joint_frame users_frame(Pose frame, Pose axes) {
    Pose pose = pose_combine(frame, pose_inverse(axes));
    const float *q = pose.rotation;
    return (keel_joint_frame){keel_vec3_load(pose.position), {q[0], q[1], q[2], q[3]}};
}

// The definition of a joint that the first release saved without one.
static keel_joint_def recovered_def(const SavedJoint *saved, uint32_t dimensions) {
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    for (keel_joint_type type = 1; (int)type < JOINT_DEF_TYPE_END; type++) {
        def.type = joint_kind_of(type) == saved->kind ? type : def.type;
    }
    def.length = saved->length, def.lower = saved->lower, def.upper = saved->upper, def.cone = saved->cone;
    def.spring_hertz = saved->spring_hertz, def.spring_damping = saved->spring_damping;
    def.motor_speed = saved->motor_speed, def.motor_force = saved->motor_force;
    def.break_force = saved->break_force, def.break_torque = saved->break_torque;
    def.collide = saved->collide;
    def.has_frames = true;
    def.frame_a = users_frame(saved->frame_a, joint_axes(&def, dimensions));
    def.frame_b = users_frame(saved->frame_b, joint_axes(&def, dimensions));
    return def;
}

static bool is_body_or_world(const Physics *physics, uint32_t body) {
    return !body || physics_body_id(physics, body).id;
}

static bool load_joint(Physics *physics, uint32_t index, uint32_t generation, ByteReader *reader) {
    SavedJoint saved = {.def = KEEL_JOINT_DEFAULTS};
    bytes_get_record(reader, &saved, sizeof saved);
    JointRecord record = {generation, saved.body_a, saved.body_b, .wheel_count = saved.wheel_count,
                          .def = saved.has_def ? saved.def : recovered_def(&saved, physics->dimensions)};
    const Pose frames[] = {saved.frame_a, saved.frame_b};
    if (!bytes_ok(reader) || !rows_check("frame", frames, 2, sizeof(Pose), NULL) || !joint_def_check(&record.def) ||
        !joint_axes_check(&record.def, physics->dimensions) || joint_kind_of(record.def.type) != saved.kind ||
        saved.body_a == saved.body_b || !is_body_or_world(physics, saved.body_a) ||
        !is_body_or_world(physics, saved.body_b)) {
        return FAIL("joint %u is damaged", index);
    }
    JointEdit edit = {pose_combine(pose_inverse(physics_body_centre(physics, saved.body_a)), saved.frame_a),
                      pose_combine(pose_inverse(physics_body_centre(physics, saved.body_b)), saved.frame_b),
                      .action = JOINT_RESTORE};
    return joint_place(physics, index, &record, &edit);
}

bool joints_load(Physics *physics, ByteReader *reader) {
    Joints *joints = &physics->joints;
    uint32_t count = bytes_get_count(reader, sizeof(uint32_t));
    if (!id_pool_reserve(&joints->ids, count) || !ARRAY_RESERVE(joints->records, count + 1)) {
        return false;
    }
    buffer_reserve(physics->device, &physics->other.joints, (count + 1) * sizeof(Joint));
    while (joints->ids.highest < count) {
        uint32_t index = id_pool_take(&joints->ids), generation;
        BYTES_GET(reader, generation);
        joints->records.items[index].generation = generation;
        if (generation % 2 == 0) {
            id_pool_return(&joints->ids, index);
        } else if (!load_joint(physics, index, generation, reader)) {
            return false;
        }
    }
    return bytes_ok(reader);
}
