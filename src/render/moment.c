#include "render/moment.h"

#include "base/vector.h"

static float blend_of(const Moment *moment) {
    return fminf(fmaxf(moment->blend, 0), 1);
}

Pose moment_shape_pose(const Moment *moment, uint32_t shape) {
    const Snapshot *previous = moment->previous;
    const SnapshotShape *now = &moment->current->shapes[shape];
    Pose pose = moment->current->poses[now->body];
    const SnapshotShape *before = shape < previous->shape_count ? &previous->shapes[shape] : NULL;
    if (!before || before->kind != now->kind || before->serial != now->serial || before->body >= previous->pose_count) {
        return pose;
    }
    const Pose *from = &previous->poses[before->body];
    float blend = blend_of(moment);
    vec3_store(pose.position, glms_vec3_lerp(vec3_load(from->position), vec3_load(pose.position), blend));

    // q and -q are one rotation: blend towards whichever is nearer.
    versors start = quat_load(from->rotation);
    float weight = glms_quat_dot(start, quat_load(pose.rotation)) < 0 ? -blend : blend;
    versors mixed;
    for (int i = 0; i < 4; i++) {
        mixed.raw[i] = start.raw[i] * (1 - blend) + pose.rotation[i] * weight;
    }
    mixed = glms_quat_normalize(mixed);
    for (int i = 0; i < 4; i++) {
        pose.rotation[i] = mixed.raw[i];
    }
    return pose;
}

// The same character in the previous snapshot, or NULL.
static const SnapshotCharacter *earlier_self(const Moment *moment, uint32_t character) {
    if (character >= moment->previous->character_count) {
        return NULL;
    }
    const SnapshotCharacter *before = &moment->previous->characters[character];
    return before->model == moment->current->characters[character].model ? before : NULL;
}

static vec3s column_of(const Affine *matrix, int column) {
    return (vec3s){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
}

Affine moment_joint(const Moment *moment, uint32_t character, uint32_t node) {
    Affine joint = moment->current->joints[moment->current->characters[character].first_joint + node];
    const SnapshotCharacter *before = earlier_self(moment, character);
    if (!before || before->first_joint + node >= moment->previous->joint_count) {
        return joint;
    }
    float blend = blend_of(moment);
    for (int column = 0; column < 4; column++) {
        vec3s from = column_of(&moment->previous->joints[before->first_joint + node], column);
        vec3s to = column_of(&joint, column);
        vec3s mixed = glms_vec3_lerp(from, to, blend);
        // A straight blend of two axes is shorter than either, which would shrink a fast limb between ticks.
        float length = glms_vec3_norm(mixed);
        if (column < 3 && length > 0) {
            mixed = glms_vec3_scale(mixed, glm_lerp(glms_vec3_norm(from), glms_vec3_norm(to), blend) / length);
        }
        for (int row = 0; row < 3; row++) {
            joint.rows[row][column] = mixed.raw[row];
        }
    }
    return joint;
}

keel_vec3 moment_character_position(const Moment *moment, uint32_t character) {
    keel_vec3 to = moment->current->characters[character].state.position;
    const SnapshotCharacter *before = earlier_self(moment, character);
    if (!before) {
        return to;
    }
    vec3s mixed = glms_vec3_lerp(vec3_from_keel(before->state.position), vec3_from_keel(to), blend_of(moment));
    return keel_vec3_load(mixed.raw);
}

const SnapshotCharacter *snapshot_player(const Snapshot *snapshot) {
    bool exists = snapshot->player >= 0 && (uint32_t)snapshot->player < snapshot->character_count;
    return exists ? &snapshot->characters[snapshot->player] : NULL;
}

bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape) {
    const SnapshotShape *drawn = &snapshot->shapes[shape];
    if (drawn->kind == DRAW_NOTHING || drawn->body >= snapshot->pose_count) {
        return false;
    }
    const float *position = snapshot->poses[drawn->body].position;
    return isfinite(position[0] + position[1] + position[2]);
}
