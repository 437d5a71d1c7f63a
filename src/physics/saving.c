// The logical part of a save. Each record is a length-prefixed block, and may only gain fields at its end.
#include "physics/saving.h"

#include "def/definitions.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

typedef struct SavedBody {
    uint32_t is_kinematic_proxy;
    keel_vec3 force, torque; // for the coming tick
    keel_vec3 scale;
} SavedBody;

typedef struct SavedJoint {
    uint32_t kind, body_a, body_b, collide;
    Pose frame_a, frame_b; // in the bodies' frames, not their centre-of-mass frames
    JointSettings settings;
} SavedJoint;

// The sign of a computed zero can depend on which constraints shared a SIMD group, so the hash leaves it out.
static void clear_negative_zeros(const ByteWriter *writer, void *floats, size_t size) {
    for (size_t i = 0; writer->is_for_hash && i < size / sizeof(float); i++) {
        ((float *)floats)[i] += 0.0F;
    }
}

static bool save_bodies(Physics *physics, ByteWriter *writer) {
    uint32_t count = physics->body_ids.highest;
    Load *loads = NEW(Load, count + 1);
    bool ok = loads && buffer_read(physics->device, &physics->body.loads, 0, loads, (count + 1) * sizeof *loads);
    BYTES_PUT(writer, count);
    for (uint32_t index = 1; ok && index <= count; index++) {
        BYTES_PUT(writer, physics->bodies.items[index].generation);
        if (physics_body_id(physics, index).id) {
            keel_body_def def;
            ok = physics_describe_body(physics, index, &def);
            SavedBody saved = {is_kinematic_proxy(physics, index), keel_vec3_load(loads[index].force),
                               keel_vec3_load(loads[index].torque), physics_body_scale(physics, index)};
            clear_negative_zeros(writer, &def.position,
                                 offsetof(keel_body_def, density) - offsetof(keel_body_def, position));
            clear_negative_zeros(writer, &saved.force, 2 * sizeof saved.force);
            bytes_put_block(writer, &def, sizeof def);
            bytes_put_block(writer, &saved, sizeof saved);
        }
    }
    free(loads);
    return ok;
}

static bool save_joints(Physics *physics, ByteWriter *writer) {
    uint32_t count = physics->joints.ids.highest;
    Joint *rows = NEW(Joint, count + 1);
    bool ok =
        rows && buffer_read(physics->device, &physics->other.joints, 0, rows, count ? (count + 1) * sizeof *rows : 0);
    BYTES_PUT(writer, count);
    for (uint32_t index = 1; ok && index <= count; index++) {
        const JointRecord *record = &physics->joints.records.items[index];
        BYTES_PUT(writer, record->generation);
        if (physics_joint_id(physics, index).id) {
            SavedJoint saved = {rows[index].kind,
                                record->body_a,
                                record->body_b,
                                record->collide,
                                pose_combine(physics_body_centre(physics, record->body_a), rows[index].frame_a),
                                pose_combine(physics_body_centre(physics, record->body_b), rows[index].frame_b),
                                record->settings};
            clear_negative_zeros(writer, &saved.frame_a, 2 * sizeof saved.frame_a);
            bytes_put_block(writer, &saved, sizeof saved);
        }
    }
    free(rows);
    return ok;
}

bool physics_save(Physics *physics, ByteWriter *writer) {
    size_t block = bytes_open_block(writer);
    // The store keeps unused shapes across a restore, and a body names its geometry by a hash of the contents.
    if (!writer->is_for_hash) {
        shape_store_save(physics->store, writer);
    }
    bytes_close_block(writer, block);
    return physics_apply_edits(physics) && save_bodies(physics, writer) && save_joints(physics, writer) &&
           !writer->failed;
}

static bool load_shapes(Physics *physics, const Physics *old, ByteReader *reader) {
    ByteWriter kept = {0};
    shape_store_save(old->store, &kept);
    bool ok = old->dimensions != physics->dimensions ||
              (!kept.failed && shape_store_load(physics->store, kept.bytes.items, kept.bytes.count));
    free(kept.bytes.items);
    ByteReader saved = bytes_get_block(reader);
    return ok && bytes_ok(reader) && shape_store_load(physics->store, saved.at, saved.left);
}

// A simulated body may be further out and faster than a new definition is allowed to be.
static bool saved_def_check(keel_body_def def, uint32_t dimensions) {
    bool ok = strength_check("position", def.position) && strength_check("velocity", def.velocity) &&
              strength_check("angular_velocity", def.angular_velocity);
    def.position = def.velocity = def.angular_velocity = (keel_vec3){0};
    return ok && body_def_check(&def, dimensions);
}

static bool load_body(Physics *physics, uint32_t index, ByteReader *reader) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    SavedBody saved = {0};
    bytes_get_record(reader, &def, sizeof def);
    bytes_get_record(reader, &saved, sizeof saved);
    def.size = sizeof def;
    return bytes_ok(reader) && saved_def_check(def, physics->dimensions) &&
           (saved.is_kinematic_proxy ? physics_add_kinematic_proxy : physics_add_body)(physics, &def).id &&
           physics_set_scale(physics, index, saved.scale) &&
           physics_push(physics, index, PUSH_FORCE, saved.force, NULL, saved.torque);
}

// The pool reuses no index before a tick has run, so each index taken here is the next in order.
static bool load_bodies(Physics *physics, ByteReader *reader) {
    uint32_t count = bytes_get_count(reader, sizeof(uint32_t));
    if (!id_pool_reserve(&physics->body_ids, count) || !ARRAY_RESERVE(physics->bodies, count + 1) ||
        !table_grow(&physics->masses, count + 1)) {
        return false;
    }
    for (uint32_t index = 1; index <= count; index++) {
        uint32_t generation;
        BYTES_GET(reader, generation);
        if (generation % 2 == 0) {
            id_pool_return(&physics->body_ids, id_pool_take(&physics->body_ids));
        } else if (!load_body(physics, index, reader)) {
            return FAIL_IN("body %u", index);
        }
        physics->bodies.items[index].generation = generation;
    }
    return bytes_ok(reader);
}

static bool load_joint(Physics *physics, uint32_t index, uint32_t generation, ByteReader *reader) {
    SavedJoint saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    JointRecord record = {generation, saved.body_a, saved.body_b, saved.collide, 0, saved.settings};
    if (!bytes_ok(reader) || saved.kind == JOINT_NONE || saved.kind >= JOINT_KIND_COUNT ||
        (saved.body_a && !physics_body_id(physics, saved.body_a).id) ||
        (saved.body_b && !physics_body_id(physics, saved.body_b).id)) {
        return FAIL("joint %u is damaged", index);
    }
    JointEdit edit = {.action = JOINT_RESTORE,
                      .kind = saved.kind,
                      .anchor_a = pose_combine(pose_inverse(physics_body_centre(physics, saved.body_a)), saved.frame_a),
                      .anchor_b =
                          pose_combine(pose_inverse(physics_body_centre(physics, saved.body_b)), saved.frame_b)};
    return joint_bodies_check(physics, &record) && joint_place(physics, index, &record, &edit);
}

static bool load_joints(Physics *physics, ByteReader *reader) {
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

bool physics_load(Physics *physics, const Physics *old, uint64_t tick_count, ByteReader *reader) {
    physics->tick_count = tick_count;
    physics->shape_revision = old->shape_revision + 1;
    physics->static_revision = old->static_revision + 1;
    return load_shapes(physics, old, reader) && load_bodies(physics, reader) && load_joints(physics, reader) &&
           physics_apply_edits(physics);
}
