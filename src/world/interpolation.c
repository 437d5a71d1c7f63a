// Interpolates bodies, joints, characters and bones between two snapshots.
#include "world/interpolation.h"

#include "animation/affine.h"
#include "physics/pose.h"

static float blend_of(const InterpolatedSnapshot *interpolated) {
    return fminf(fmaxf(interpolated->blend, 0), 1);
}

static Pose blend_poses(const InterpolatedSnapshot *interpolated, const Pose *from, Pose pose) {
    float blend = blend_of(interpolated);
    vec3s position = glms_vec3_lerp(vec3_load(from->position), vec3_load(pose.position), blend);

    // Nlerp. q and -q are the same rotation, so blend towards whichever is nearer.
    versors start = quat_load(from->rotation);
    float weight = glms_quat_dot(start, quat_load(pose.rotation)) < 0 ? -blend : blend;
    versors mixed;
    for (int i = 0; i < 4; i++) {
        mixed.raw[i] = start.raw[i] * (1 - blend) + pose.rotation[i] * weight;
    }
    return pose_from_parts(position, pose.reach, glms_quat_normalize(mixed));
}

Pose interpolated_body_pose(const InterpolatedSnapshot *interpolated, uint32_t body) {
    const Snapshot *previous = interpolated->previous, *current = interpolated->current;
    bool existed = body < previous->pose_count && previous->serials && current->serials &&
                   previous->serials[body] == current->serials[body];
    return existed ? blend_poses(interpolated, &previous->poses[body], current->poses[body]) : current->poses[body];
}

// A shape does not record its character, so a move longer than the capsule's height is taken as a teleport.
static bool has_teleported(const SnapshotShape *shape, const Pose *from, const Pose *to) {
    return shape->role == ROLE_CHARACTER && glms_vec3_distance(vec3_load(from->position), vec3_load(to->position)) >
                                                2 * (shape->half_size[1] + shape->radius);
}

// A shape's index shifts as others come and go, so it is known by its body if there are serials for those.
static const Pose *previous_pose(const InterpolatedSnapshot *interpolated, uint32_t shape) {
    const Snapshot *previous = interpolated->previous;
    const SnapshotShape *now = &interpolated->current->shapes[shape];
    if (previous->serials) {
        bool existed = now->body < previous->pose_count && previous->serials[now->body] == now->serial;
        return existed ? &previous->poses[now->body] : NULL;
    }
    const SnapshotShape *before = shape < previous->shape_count ? &previous->shapes[shape] : NULL;
    bool is_same = before && before->kind == now->kind && before->serial == now->serial;
    return is_same && before->body < previous->pose_count ? &previous->poses[before->body] : NULL;
}

Pose interpolated_shape_pose(const InterpolatedSnapshot *interpolated, uint32_t shape) {
    const SnapshotShape *now = &interpolated->current->shapes[shape];
    Pose pose = interpolated->current->poses[now->body];
    const Pose *before = previous_pose(interpolated, shape);
    if (before && !has_teleported(now, before, &pose)) {
        pose = blend_poses(interpolated, before, pose);
    }
    return now->has_offset ? pose_combine(pose, now->offset) : pose;
}

bool interpolated_joint(const InterpolatedSnapshot *interpolated, uint32_t index, JointAnchors *placed) {
    const Joint *joint = &interpolated->current->joints[index];
    const uint32_t bodies[] = {joint->body_a, joint->body_b}, end = interpolated->current->pose_count;
    if (joint->kind == JOINT_NONE || joint->is_broken || bodies[0] >= end || bodies[1] >= end) {
        return false;
    }
    const bool *hidden = interpolated->current->debug.is_on ? NULL : interpolated->current->hidden_joints;
    if (hidden && hidden[index]) {
        return false;
    }
    placed->kind = joint->kind;
    for (int i = 1; i >= 0; i--) {
        const Pose *frame = i ? &joint->frame_b : &joint->frame_a;
        Pose body = bodies[i] ? interpolated_body_pose(interpolated, bodies[i]) : POSE_IDENTITY;
        Pose anchor = pose_combine(body, *frame);
        placed->anchors[i] = vec3_load(anchor.position);
        placed->centers[i] = vec3_load(bodies[i] ? body.position : anchor.position);
        placed->is_apart[i] = bodies[i] && glms_vec3_norm(vec3_load(frame->position)) > body.reach;
        placed->axis = placed_direction(&anchor, (vec3s){{1, 0, 0}});
    }
    return isfinite(glms_vec3_distance(placed->anchors[0], placed->anchors[1]));
}

// The same character in the previous snapshot; NULL if there is none, or if it has teleported since.
static const SnapshotCharacter *previous_character(const InterpolatedSnapshot *interpolated, uint32_t character) {
    if (character >= interpolated->previous->character_count) {
        return NULL;
    }
    const SnapshotCharacter *before = &interpolated->previous->characters[character];
    const SnapshotCharacter *now = &interpolated->current->characters[character];
    return before->model == now->model && before->state.teleports == now->state.teleports ? before : NULL;
}

uint32_t interpolated_previous_bones(const InterpolatedSnapshot *interpolated, uint32_t character) {
    const SnapshotCharacter *before = previous_character(interpolated, character);
    uint32_t count = before && before->model ? before->model->node_count : 1;
    return before && before->first_bone + count <= interpolated->previous->bone_count ? before->first_bone : NO_INDEX;
}

float interpolated_morph_weight(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t morph) {
    const SnapshotCharacter *now = &interpolated->current->characters[character];
    const SnapshotCharacter *before = previous_character(interpolated, character);
    if (morph >= now->morph_count) {
        return now->model->morphs[morph].default_weight;
    }
    return before && morph < before->morph_count
               ? glm_lerp(before->morph_weights[morph], now->morph_weights[morph], blend_of(interpolated))
               : now->morph_weights[morph];
}

Affine interpolated_affine(const InterpolatedSnapshot *interpolated, const Affine *before, const Affine *after) {
    Affine result;
    float blend = blend_of(interpolated);
    for (int column = 0; column < 4; column++) {
        vec3s from = affine_column(before, column);
        vec3s to = affine_column(after, column);
        vec3s mixed = glms_vec3_lerp(from, to, blend);
        // Lerping two axes shortens them, which would shrink a fast limb between ticks, so the length is lerped
        // separately.
        float length = glms_vec3_norm(mixed);
        if (column < 3 && length > 0) {
            mixed = glms_vec3_scale(mixed, glm_lerp(glms_vec3_norm(from), glms_vec3_norm(to), blend) / length);
        }
        for (int row = 0; row < 3; row++) {
            result.rows[row][column] = mixed.raw[row];
        }
    }
    return result;
}

Affine interpolated_bone(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t node) {
    const Affine *bone = &interpolated->current->bones[interpolated->current->characters[character].first_bone + node];
    uint32_t earlier = interpolated_previous_bones(interpolated, character);
    return earlier == NO_INDEX
               ? *bone
               : interpolated_affine(interpolated, &interpolated->previous->bones[earlier + node], bone);
}

keel_vec3 interpolated_character_position(const InterpolatedSnapshot *interpolated, uint32_t character) {
    keel_vec3 to = interpolated->current->characters[character].state.position;
    const SnapshotCharacter *before = previous_character(interpolated, character);
    if (!before) {
        return to;
    }
    vec3s mixed = glms_vec3_lerp(vec3_from_keel(before->state.position), vec3_from_keel(to), blend_of(interpolated));
    return keel_vec3_load(mixed.raw);
}

float interpolated_carried_turn(const InterpolatedSnapshot *interpolated, uint32_t character) {
    float turn = interpolated->current->characters[character].state.carried_turn;
    const SnapshotCharacter *before = previous_character(interpolated, character);
    return before ? turn - remainderf(turn - before->state.carried_turn, 2 * GLM_PIf) * (1 - blend_of(interpolated))
                  : turn;
}

const SnapshotCharacter *snapshot_player(const Snapshot *snapshot) {
    bool exists = snapshot->player >= 0 && (uint32_t)snapshot->player < snapshot->character_count;
    return exists ? &snapshot->characters[snapshot->player] : NULL;
}

bool snapshot_shape_exists(const Snapshot *snapshot, uint32_t shape) {
    const SnapshotShape *drawn = &snapshot->shapes[shape];
    if (drawn->kind == DRAW_NOTHING || drawn->body >= snapshot->pose_count) {
        return false;
    }
    const float *position = snapshot->poses[drawn->body].position;
    return isfinite(position[0] + position[1] + position[2]);
}

bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape) {
    SnapshotRole role = snapshot->shapes[shape].role;
    return (role == ROLE_SOLID || role == ROLE_WATER) && snapshot->shapes[shape].color != KEEL_INVISIBLE &&
           !snapshot->shapes[shape].is_covered && snapshot_shape_exists(snapshot, shape);
}

Bounds snapshot_shape_bounds(const Snapshot *snapshot, uint32_t shape) {
    InterpolatedSnapshot interpolated = interpolated_at(snapshot);
    Pose pose = interpolated_shape_pose(&interpolated, shape);
    mat3s axes = glms_quat_mat3(quat_load(pose.rotation));
    vec3s extent = glms_vec3_broadcast(snapshot->shapes[shape].radius);
    for (int i = 0; i < 3; i++) {
        extent = glms_vec3_muladds(glms_vec3_abs(axes.col[i]), snapshot->shapes[shape].half_size[i], extent);
    }
    vec3s center = vec3_load(pose.position);
    return (Bounds){glms_vec3_sub(center, extent), glms_vec3_add(center, extent)};
}
