// Adds, changes and removes joints, and keeps the list of body pairs that must not collide.
#include "base/limits.h"
#include "physics/joint/joint_internal.h"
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

bool physics_joint_bodies(const Physics *physics, uint32_t index, uint32_t bodies[2]) {
    if (!physics_joint_id(physics, index).id) {
        return false;
    }
    bodies[0] = physics->joints.records.items[index].body_a;
    bodies[1] = physics->joints.records.items[index].body_b;
    return true;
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

// The rest of the edit is filled from the joint's record when it is sent.
static JointEdit *edit_joint(Joints *joints, uint32_t index) {
    JointRecord *record = &joints->records.items[index];
    if (!record->edit) {
        joints->edits.items[joints->edits.count++] =
            (JointEdit){POSE_IDENTITY, POSE_IDENTITY, JOINT_CHANGE, .joint = index};
        record->edit = joints->edits.count;
    }
    return &joints->edits.items[record->edit - 1];
}

static bool is_joint_of(const Physics *physics, uint32_t index, uint32_t body) {
    const JointRecord *record = &physics->joints.records.items[index];
    return physics_joint_id(physics, index).id && (record->body_a == body || record->body_b == body);
}

static void keep_def(Joints *joints, uint32_t index, keel_joint_def def) {
    def.size = sizeof def;
    def.name = NULL;
    def.body_a = def.body_b = (keel_body){0};
    joints->records.items[index].def = def;
    joints->any_breakable |= MIN(def.break_force, def.break_torque) < KEEL_NO_LIMIT;
}

bool joint_place(Physics *physics, uint32_t index, const JointRecord *record, const JointEdit *edit) {
    Joints *joints = &physics->joints;
    if (!begin_edit(physics, record)) {
        return false;
    }
    joints->records.items[index] = *record;
    keep_def(joints, index, record->def);
    JointEdit *placed = edit_joint(joints, index);
    *placed = *edit;
    placed->joint = index;
    physics->bodies.items[record->body_a].joint_count++;
    physics->bodies.items[record->body_b].joint_count++;
    physics->next.joint_count++;
    joints->any_new = joints->filtered_is_stale = true;
    physics->next.levels.has_additions = true;
    return true;
}

static bool is_wheel_of(const Physics *physics, uint32_t index, uint32_t chassis) {
    const JointRecord *record = &physics->joints.records.items[index];
    return is_joint_of(physics, index, chassis) && record->body_a == chassis && record->def.type == KEEL_JOINT_WHEEL;
}

// Tells each of the chassis's wheels how many there are. Removing one does not count again: the rest stay as stiff.
static void count_wheels(Physics *physics, uint32_t chassis) {
    Joints *joints = &physics->joints;
    uint32_t count = 0, first = id_pool_end(&joints->ids);
    for (uint32_t left = physics->bodies.items[chassis].joint_count; left > 0;) {
        left -= is_joint_of(physics, --first, chassis);
        count += is_wheel_of(physics, first, chassis);
    }
    for (uint32_t i = first; i < id_pool_end(&joints->ids); i++) {
        if (is_wheel_of(physics, i, chassis)) {
            joints->records.items[i].wheel_count = count;
            edit_joint(joints, i);
        }
    }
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
    if (joint_kind_of(def->type) == JOINT_NONE) {
        error_set("type: %d is not a joint type", (int)def->type);
        return (keel_joint){0};
    }
    JointRecord record = {.def = *def};
    if (!(id_pool_has_room(&joints->ids, 1, MAX_JOINTS) || FAIL("a world holds at most %d joints", MAX_JOINTS)) ||
        !find_body(physics, def->body_a, "body_a", &record.body_a) ||
        !find_body(physics, def->body_b, "body_b", &record.body_b) || !joint_bodies_check(physics, &record) ||
        !joint_axes_check(def, physics->dimensions) || !joint_take_length(physics, &record) ||
        !id_pool_reserve(&joints->ids, 1) || !ARRAY_RESERVE(joints->records, id_pool_end(&joints->ids) + 1)) {
        return (keel_joint){0};
    }
    uint32_t chassis = def->type == KEEL_JOINT_WHEEL ? record.body_a : 0;
    if (chassis && !joints_reserve_edits(physics, chassis)) {
        return (keel_joint){0};
    }
    uint32_t index = id_pool_take(&joints->ids);
    record.generation = joints->records.items[index].generation + 1;
    JointEdit edit = joint_creation(physics, &record);
    if (!joint_place(physics, index, &record, &edit)) {
        id_pool_return(&joints->ids, index);
    } else if (chassis) {
        count_wheels(physics, chassis);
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
        if (is_joint_of(physics, i, body) && !physics_remove_joint(physics, i)) {
            return false;
        }
    }
    return true;
}

bool joints_reserve_edits(Physics *physics, uint32_t body) {
    Joints *joints = &physics->joints;
    uint32_t count = physics->bodies.items[body].joint_count;
    return ARRAY_RESERVE(joints->edits, (size_t)joints->edits.count + count + 1) &&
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
        const JointRecord *record = &joints->records.items[i];
        if (!is_joint_of(physics, i, body)) {
            continue;
        }
        left--;
        JointEdit *edit = edit_joint(joints, i);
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

keel_joint_def physics_joint_def(const Physics *physics, uint32_t index) {
    const JointRecord *record = &physics->joints.records.items[index];
    keel_joint_def def = record->def;
    def.body_a = record->body_a ? physics_body_id(physics, record->body_a) : (keel_body){0};
    def.body_b = record->body_b ? physics_body_id(physics, record->body_b) : (keel_body){0};
    return def;
}

static bool wake(Physics *physics, uint32_t body) {
    return !is_dynamic(physics, body) || (edits_reserve(physics, 0) && edit_body(physics, body));
}

bool physics_change_joint(Physics *physics, uint32_t index, const keel_joint_def *def) {
    Joints *joints = &physics->joints;
    const JointRecord *record = &joints->records.items[index];
    // A game may steer on every tick, so contacts are rebuilt only if the filter changes.
    bool refilters = !def->collide != !record->def.collide;
    if ((refilters && !begin_edit(physics, record)) || !ARRAY_RESERVE(joints->edits, joints->edits.count + 1) ||
        !wake(physics, record->body_a) || !wake(physics, record->body_b)) {
        return false;
    }
    joints->filtered_is_stale |= refilters;
    keep_def(joints, index, *def);
    edit_joint(joints, index);
    return true;
}

static bool has_just_broken(const Physics *physics, keel_joint joint) {
    uint32_t index = (uint32_t)joint.id;
    for (uint32_t i = 0; i < physics->events.list.count; i++) {
        const keel_event *event = &physics->events.list.items[i];
        if (event->type == KEEL_EVENT_BREAK && event->joint.id == joint.id) {
            return public_id(index, physics->joints.records.items[index].generation - 1) == joint.id;
        }
    }
    return false;
}

uint64_t physics_joint_user_data(const Physics *physics, keel_joint joint) {
    uint32_t index = (uint32_t)joint.id;
    bool is_known = physics_joint_id(physics, index).id == joint.id || has_just_broken(physics, joint);
    return (is_known && joint.id) || physics_joint_index(physics, joint)
               ? physics->joints.records.items[index].def.user_data
               : 0;
}

void physics_set_joint_user_data(Physics *physics, uint32_t index, uint64_t user_data) {
    physics->joints.records.items[index].def.user_data = user_data;
}

uint32_t physics_list_joints(const Physics *physics, uint32_t body, keel_joint *list, uint32_t capacity) {
    uint32_t count = body ? physics->bodies.items[body].joint_count : physics->next.joint_count;
    for (uint32_t i = 1, written = 0; written < MIN(count, capacity); i++) {
        if (body ? is_joint_of(physics, i, body) : physics_joint_id(physics, i).id != 0) {
            list[written++] = physics_joint_id(physics, i);
        }
    }
    return count;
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
        if (physics_joint_id(physics, i).id && !record->def.collide && record->body_a && record->body_b) {
            keys[count++] = pair_key(record->body_a, record->body_b);
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    buffer_upload(physics->device, &physics->other.filtered, 0, keys, count * sizeof *keys);
    physics->next.filtered_count = count;
    joints->filtered_is_stale = false;
    return true;
}

static void complete_edit(const Physics *physics, JointEdit *edit) {
    const JointRecord *record = &physics->joints.records.items[edit->joint];
    if (physics_joint_id(physics, edit->joint).id) {
        edit->kind = joint_kind_of(record->def.type);
        edit->body_a = record->body_a;
        edit->body_b = record->body_b;
        edit->is_idle = is_idle(physics, record);
        edit->settings = joint_settings(record, physics->dimensions);
    }
}

bool joints_apply_edits(Physics *physics) {
    Joints *joints = &physics->joints;
    uint32_t count = joints->edits.count;
    joints->measured_after = 0;
    for (uint32_t i = 0; i < count; i++) {
        complete_edit(physics, &joints->edits.items[i]);
    }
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
