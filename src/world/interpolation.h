// Interpolation between two snapshots, and geometry helpers for those who draw them.
#pragma once

#include "base/vector.h"
#include "world/snapshot.h"

// The two may be the same snapshot. Everything in `current` is drawn; what `previous` lacks is not interpolated.
typedef struct InterpolatedSnapshot {
    const Snapshot *previous, *current;
    float blend; // 0 is previous and 1 is current
} InterpolatedSnapshot;

static inline InterpolatedSnapshot interpolated_at(const Snapshot *snapshot) {
    return (InterpolatedSnapshot){snapshot, snapshot, 1};
}

static inline InterpolatedSnapshot interpolated_section(const InterpolatedSnapshot *interpolated, uint32_t section) {
    return section ? interpolated_at(snapshot_section(interpolated->current, section)) : *interpolated;
}

// Simulated seconds.
static inline double interpolated_time(const InterpolatedSnapshot *interpolated) {
    return interpolated->previous->time +
           (interpolated->current->time - interpolated->previous->time) * interpolated->blend;
}

static inline bool snapshot_is_flat(const Snapshot *snapshot) {
    return snapshot->dimensions == 2;
}

static inline vec3s placed_direction(const Pose *pose, vec3s direction) {
    return glms_quat_rotatev(quat_load(pose->rotation), direction);
}

static inline vec3s placed_point(const Pose *pose, vec3s point) {
    return glms_vec3_add(vec3_load(pose->position), placed_direction(pose, point));
}

static inline vec3s local_direction(const Pose *pose, vec3s direction) {
    return glms_quat_rotatev(glms_quat_conjugate(quat_load(pose->rotation)), direction);
}

static inline vec3s local_point(const Pose *pose, vec3s point) {
    return local_direction(pose, glms_vec3_sub(point, vec3_load(pose->position)));
}

// The vector to a point from the closest point of a segment.
static inline vec3s out_of_segment(vec3s from, vec3s to, vec3s point) {
    vec3s along = glms_vec3_sub(to, from), out = glms_vec3_sub(point, from);
    float part = glms_vec3_dot(out, along) / glm_max(glms_vec3_norm2(along), 1e-12f);
    return glms_vec3_muladds(along, -glm_clamp_zo(part), out);
}

// The character's up axis; y if its state has none.
static inline vec3s character_up(const SnapshotCharacter *character) {
    vec3s up = vec3_from_keel(character->state.up);
    return glms_vec3_norm2(up) > 0 ? glms_vec3_normalize(up) : (vec3s){{0, 1, 0}};
}

// The present height, which is lower in a crouch; the standing height if its state has none.
static inline float character_height(const SnapshotCharacter *character) {
    return character->state.height > 0 ? character->state.height : character->height;
}

// Indices are into the current snapshot's poses, shapes and characters. These are all in world space.
Pose interpolated_body_pose(const InterpolatedSnapshot *interpolated, uint32_t body);
Pose interpolated_shape_pose(const InterpolatedSnapshot *interpolated, uint32_t shape);
Affine interpolated_bone(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t node);
// `morph` is among the model's. It has its default weight if the snapshot has none for it.
float interpolated_morph_weight(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t morph);
keel_vec3 interpolated_character_position(const InterpolatedSnapshot *interpolated, uint32_t character);
float interpolated_carried_turn(const InterpolatedSnapshot *interpolated, uint32_t character);
// The character's first bone in the previous snapshot, or NO_INDEX if its bones must not be interpolated.
uint32_t interpolated_previous_bones(const InterpolatedSnapshot *interpolated, uint32_t character);
// NULL if there is none.
const SnapshotCharacter *snapshot_player(const Snapshot *snapshot);
// False for an unused shape, and for a body whose position is not finite.
bool snapshot_shape_exists(const Snapshot *snapshot, uint32_t shape);
// Whether the shape is drawn outside the debug view.
bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape);

typedef struct Bounds {
    vec3s low, high;
} Bounds;

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

Bounds snapshot_shape_bounds(const Snapshot *snapshot, uint32_t shape);

Affine affine_from_pose(Pose pose);
// A matrix's place and turn, without its scale, shear or mirror. The kernels' matrix_rotation gives the same turn.
Pose rigid_pose_of(const Affine *matrix);
Affine interpolated_affine(const InterpolatedSnapshot *interpolated, const Affine *before, const Affine *after);
// The matrix from the prop's frame to the world. False if the prop must not be drawn.
bool interpolated_prop(const InterpolatedSnapshot *interpolated, uint32_t index, Affine *placed);
float interpolated_prop_morph(const InterpolatedSnapshot *interpolated, uint32_t index, uint32_t morph);
Bounds prop_bounds(const SnapshotProp *prop, const Affine *placed);
// These two are in world space, with no parent. A snapshot with no camera gives the defaults.
SnapshotLight interpolated_light(const InterpolatedSnapshot *interpolated, uint32_t index);
keel_camera interpolated_camera(const InterpolatedSnapshot *interpolated);

// A joint's anchors in world space. Index 0 is body a.
typedef struct JointAnchors {
    uint32_t kind;
    vec3s anchors[2];
    vec3s centers[2]; // of the bodies; the anchor itself if that end is the world
    bool is_apart[2]; // the anchor is outside its body's bounding sphere
    vec3s axis;
} JointAnchors;

// False for an unused row, a broken joint, or, outside the debug view, one that is hidden.
bool interpolated_joint(const InterpolatedSnapshot *interpolated, uint32_t index, JointAnchors *placed);
