// Adds, changes and removes joints, and keeps the list of body pairs that must not collide.
#include "base/limits.h"
#include "def/joint_def.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

#include <inttypes.h>

keel_joint physics_joint_id(const Physics *physics, uint32_t index) {
    const Joints *joints = &physics->joints;
    return (keel_joint){
        index < id_pool_end(&joints->ids) && index ? public_id(index, joints->records.items[index].generation) : 0};
}

uint32_t physics_joint_index(const Physics *physics, keel_joint joint) {
    if (joint.id == 0 || physics_joint_id(physics, (uint32_t)joint.id).id != joint.id) {
        error_set("joint %#" PRIx64 " is not in this world: it broke, was removed, or was never added", joint.id);
        return 0;
    }
    return (uint32_t)joint.id;
}

static bool is_dynamic(const Physics *physics, uint32_t body) {
    return body && physics_body_type(physics, body) == KEEL_DYNAMIC;
}

static bool is_idle(const Physics *physics, const JointRecord *record) {
    return !is_dynamic(physics, record->body_a) && !is_dynamic(physics, record->body_b);
}

bool physics_refilter_pairs(Physics *physics, uint32_t index) {
    return !is_dynamic(physics, index) || (invalidate_proxies(physics, index, false) && edit_body(physics, index));
}

// Wakes both bodies, has their pairs filtered again, and reserves room for one edit.
static bool begin_edit(Physics *physics, const JointRecord *record) {
    return physics_refilter_pairs(physics, record->body_a) && physics_refilter_pairs(physics, record->body_b) &&
           ARRAY_RESERVE(physics->joints.edits, physics->joints.edits.count + 1);
}

static JointEdit *edit_joint(Joints *joints, uint32_t index) {
    JointRecord *record = &joints->records.items[index];
    if (!record->edit) {
        joints->edits.items[joints->edits.count++] = (JointEdit){POSE_IDENTITY,
                                                                 POSE_IDENTITY,
                                                                 JOINT_CHANGE,
                                                                 index,
                                                                 .is_idle = record->is_idle,
                                                                 .settings = record->settings};
        record->edit = joints->edits.count;
    }
    return &joints->edits.items[record->edit - 1];
}

bool joint_place(Physics *physics, uint32_t index, const JointRecord *record, const JointEdit *edit) {
    Joints *joints = &physics->joints;
    if (!begin_edit(physics, record)) {
        return false;
    }
    joints->records.items[index] = *record;
    joints->records.items[index].is_idle = is_idle(physics, record);
    JointEdit *placed = edit_joint(joints, index);
    *placed = *edit;
    placed->joint = index;
    placed->body_a = record->body_a;
    placed->body_b = record->body_b;
    placed->is_idle = is_idle(physics, record);
    placed->settings = record->settings;
    physics->bodies.items[record->body_a].joint_count++;
    physics->bodies.items[record->body_b].joint_count++;
    physics->next.joint_count++;
    joints->any_new = joints->filtered_is_stale = true;
    joints->any_breakable |= MIN(record->settings.break_force, record->settings.break_torque) < KEEL_NO_LIMIT;
    return true;
}

typedef struct JointTraits {
    JointKind kind;
    vec3s default_axis;
} JointTraits;

static JointTraits traits_of(keel_joint_type type) {
    switch (type) {
    case KEEL_WELD:
        return (JointTraits){JOINT_WELD, .default_axis.x = 1};
    case KEEL_DISTANCE:
        return (JointTraits){JOINT_DISTANCE, .default_axis.x = 1};
    case KEEL_HINGE:
        return (JointTraits){JOINT_HINGE, .default_axis.z = 1};
    case KEEL_SLIDER:
        return (JointTraits){JOINT_SLIDER, .default_axis.x = 1};
    case KEEL_BALL:
        return (JointTraits){JOINT_BALL, .default_axis.y = 1};
    }
    return (JointTraits){.kind = JOINT_NONE};
}

// The joint's frame in the world: at `point`, with x along the joint's axis.
static Pose anchor_pose(const Physics *physics, const keel_joint_def *def, keel_vec3 point) {
    vec3s axis = vec3_from_keel(def->axis), x = {{1, 0, 0}};
    if (physics->dimensions == 2) {
        point.z = 0;
        bool is_angular = JOINT_DEF_TYPES[def->type].is_angular;
        axis = is_angular ? (vec3s){{0, 0, axis.z < 0 ? -1.0F : 1.0F}} : (vec3s){{axis.x, axis.y, 0}};
    }
    axis = glms_vec3_normalize(glms_vec3_norm2(axis) == 0 ? traits_of(def->type).default_axis : axis);
    // The shortest rotation from x to the axis. For -x it is a half turn about z, which is also valid in 2D.
    vec3s across = glms_vec3_cross(x, axis);
    keel_quat rotation = axis.x < 0 && glms_vec3_norm2(across) < 1e-10F
                             ? (keel_quat){0, 0, 1, 0}
                             : (keel_quat){across.x, across.y, across.z,
                                           axis.x < 0 ? glms_vec3_norm2(across) / (1 - axis.x) : 1 + axis.x};
    return pose_from_keel(point, rotation, 3);
}

static bool joint_bodies_check(const Physics *physics, const JointRecord *record) {
    return (!is_idle(physics, record) || FAIL("body_b: one of a joint's bodies must be dynamic")) &&
           (record->body_a != record->body_b || FAIL("body_b: a body cannot be joined to itself"));
}

// A null id is the world, which has index 0.
static bool find_body(const Physics *physics, keel_body body, const char *field, uint32_t *index) {
    *index = body.id ? physics_body_index(physics, body) : 0;
    return !body.id || *index || FAIL_IN("%s", field);
}

keel_joint physics_add_joint(Physics *physics, const keel_joint_def *def) {
    Joints *joints = &physics->joints;
    JointEdit edit = {.action = JOINT_CREATE, .kind = traits_of(def->type).kind};
    if (edit.kind == JOINT_NONE) {
        error_set("type: %d is not a joint type", (int)def->type);
        return (keel_joint){0};
    }
    edit.anchor_a = anchor_pose(physics, def, def->anchor);
    edit.anchor_b =
        JOINT_DEF_TYPES[def->type].keys & JOINT_KEY_ANCHOR_B ? anchor_pose(physics, def, def->anchor_b) : edit.anchor_a;
    float length = def->length < 0 ? glm_vec3_distance(edit.anchor_a.position, edit.anchor_b.position) : def->length;
    JointRecord record = {.collide = def->collide != 0,
                          .settings = {length, def->lower, def->upper, def->cone, def->spring_hertz,
                                       def->spring_damping, def->motor_speed, def->motor_force, def->break_force,
                                       def->break_torque}};
    if (!(id_pool_has_room(&joints->ids, 1, MAX_JOINTS) || FAIL("a world holds at most %d joints", MAX_JOINTS)) ||
        !find_body(physics, def->body_a, "body_a", &record.body_a) ||
        !find_body(physics, def->body_b, "body_b", &record.body_b) || !joint_bodies_check(physics, &record) ||
        !id_pool_reserve(&joints->ids, 1) || !ARRAY_RESERVE(joints->records, id_pool_end(&joints->ids) + 1)) {
        return (keel_joint){0};
    }
    uint32_t index = id_pool_take(&joints->ids);
    record.generation = joints->records.items[index].generation + 1;
    if (!joint_place(physics, index, &record, &edit)) {
        id_pool_return(&joints->ids, index);
    }
    return physics_joint_id(physics, index);
}

bool physics_remove_joint(Physics *physics, uint32_t index) {
    Joints *joints = &physics->joints;
    JointRecord *record = &joints->records.items[index];
    if (!begin_edit(physics, record)) {
        return false;
    }
    *edit_joint(joints, index) = (JointEdit){.action = JOINT_CREATE, .joint = index, .kind = JOINT_NONE};
    physics->bodies.items[record->body_a].joint_count--;
    physics->bodies.items[record->body_b].joint_count--;
    physics->next.joint_count--;
    record->generation++;
    joints->filtered_is_stale = true;
    id_pool_return(&joints->ids, index);
    return true;
}

bool joints_remove_from(Physics *physics, uint32_t body) {
    for (uint32_t i = 1; physics->bodies.items[body].joint_count > 0; i++) {
        const JointRecord *record = &physics->joints.records.items[i];
        if (physics_joint_id(physics, i).id && (record->body_a == body || record->body_b == body) &&
            !physics_remove_joint(physics, i)) {
            return false;
        }
    }
    return true;
}

bool joints_reserve_edits(Physics *physics, uint32_t body) {
    Joints *joints = &physics->joints;
    uint32_t count = physics->bodies.items[body].joint_count;
    return ARRAY_RESERVE(joints->edits, (size_t)joints->edits.count + count) &&
           ARRAY_RESERVE(physics->body_edits, (size_t)physics->body_edits.count + count + 1);
}

bool joints_follow_body(Physics *physics, uint32_t body, Pose old_centre, bool renew) {
    Joints *joints = &physics->joints;
    Pose centre = physics_body_centre(physics, body), change = pose_combine(pose_inverse(centre), old_centre);
    bool has_moved = !glms_vec3_eqv(vec3_load(centre.position), vec3_load(old_centre.position)) ||
                     !glm_vec4_eqv(quat_load(centre.rotation).raw, quat_load(old_centre.rotation).raw);
    uint32_t left = has_moved || renew ? physics->bodies.items[body].joint_count : 0;
    if (!joints_reserve_edits(physics, body)) {
        return false;
    }
    for (uint32_t i = joints->ids.highest; left > 0; i--) {
        JointRecord *record = &joints->records.items[i];
        if (!physics_joint_id(physics, i).id || (record->body_a != body && record->body_b != body)) {
            continue;
        }
        left--;
        JointEdit *edit = edit_joint(joints, i);
        edit->is_idle = record->is_idle = is_idle(physics, record);
        edit->renews |= renew;
        joints->any_new |= renew;
        if (has_moved && edit->action != JOINT_CREATE) {
            Pose *anchor = record->body_a == body ? &edit->anchor_a : &edit->anchor_b;
            *anchor = pose_combine(change, *anchor);
            edit->recentres = true;
        }
        uint32_t other = record->body_a == body ? record->body_b : record->body_a;
        if (is_dynamic(physics, other)) {
            edit_body(physics, other);
        }
    }
    return true;
}

bool physics_set_motor(Physics *physics, uint32_t index, float speed, float force) {
    JointRecord *record = &physics->joints.records.items[index];
    if (!begin_edit(physics, record)) {
        return false;
    }
    record->settings.motor_speed = speed;
    record->settings.motor_force = force;
    edit_joint(&physics->joints, index)->settings = record->settings;
    return true;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint64_t pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)MAX(a, b) << 32 | MIN(a, b);
}

void physics_clear_filtered_pairs(Physics *physics) {
    physics->joints.filtered_is_stale |= physics->joints.requested_count > 0;
    physics->joints.requested_count = 0;
}

bool physics_filter_pair(Physics *physics, uint32_t a, uint32_t b) {
    Joints *joints = &physics->joints;
    if (!ARRAY_RESERVE(joints->filtered, joints->requested_count + 1)) {
        return false;
    }
    joints->filtered.items[joints->requested_count++] = pair_key(a, b);
    joints->filtered_is_stale = true;
    return true;
}

// Uploads the sorted keys of the pairs that were asked for, and of the joints whose bodies must not collide.
static bool send_filtered(Physics *physics) {
    Joints *joints = &physics->joints;
    uint32_t count = joints->requested_count;
    if (!ARRAY_RESERVE(joints->filtered, 2 * count + id_pool_end(&joints->ids))) {
        return false;
    }
    uint64_t *keys = joints->filtered.items + count;
    memcpy(keys, joints->filtered.items, count * sizeof *keys);
    for (uint32_t i = 1; i < id_pool_end(&joints->ids); i++) {
        const JointRecord *record = &joints->records.items[i];
        if (physics_joint_id(physics, i).id && !record->collide && record->body_a && record->body_b) {
            keys[count++] = pair_key(record->body_a, record->body_b);
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    buffer_upload(physics->device, &physics->other.filtered, 0, keys, count * sizeof *keys);
    physics->next.filtered_count = count;
    joints->filtered_is_stale = false;
    return true;
}

bool joints_apply_edits(Physics *physics) {
    Joints *joints = &physics->joints;
    uint32_t count = joints->edits.count;
    if (count) {
        buffer_reserve(physics->device, &physics->other.joints, id_pool_end(&joints->ids) * sizeof(Joint));
        buffer_upload(physics->device, &physics->other.joint_edits, 0, joints->edits.items, count * sizeof(JointEdit));
        LAUNCH(physics->program, "edit_joints", count, count, &physics->other.joint_edits, &physics->body.poses,
               &physics->other.joints, &physics->pair.pairs);
    }
    for (; joints->edits.count > 0; joints->edits.count--) {
        joints->records.items[joints->edits.items[joints->edits.count - 1].joint].edit = 0;
    }
    return !joints->filtered_is_stale || send_filtered(physics);
}
