// An instant between two ticks, and where things are at it.
#pragma once

#include "base/vector.h"
#include "world/snapshot.h"

// The two may be the same snapshot. What `current` holds is drawn; anything that `previous` lacks is not blended.
typedef struct InterpolatedSnapshot {
    const Snapshot *previous, *current;
    float blend; // 0 is previous and 1 is current
} InterpolatedSnapshot;

static inline InterpolatedSnapshot interpolated_at(const Snapshot *snapshot) {
    return (InterpolatedSnapshot){snapshot, snapshot, 1};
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

// The step to a point from the nearest one of a segment.
static inline vec3s out_of_segment(vec3s from, vec3s to, vec3s point) {
    vec3s along = glms_vec3_sub(to, from), out = glms_vec3_sub(point, from);
    float part = glms_vec3_dot(out, along) / glm_max(glms_vec3_norm2(along), 1e-12f);
    return glms_vec3_muladds(along, -glm_clamp_zo(part), out);
}

// These two stand in for what a state leaves as zero.
static inline vec3s character_up(const SnapshotCharacter *character) {
    vec3s up = vec3_from_keel(character->state.up);
    return glms_vec3_norm2(up) > 0 ? glms_vec3_normalize(up) : (vec3s){{0, 1, 0}};
}

// As it is now, crouching or not.
static inline float character_height(const SnapshotCharacter *character) {
    return character->state.height > 0 ? character->state.height : character->height;
}

// Indices are into the current snapshot's poses, shapes and characters. These are all in world space.
Pose interpolated_body_pose(const InterpolatedSnapshot *interpolated, uint32_t body);
Pose interpolated_shape_pose(const InterpolatedSnapshot *interpolated, uint32_t shape);
Affine interpolated_joint(const InterpolatedSnapshot *interpolated, uint32_t character, uint32_t node);
keel_vec3 interpolated_character_position(const InterpolatedSnapshot *interpolated, uint32_t character);
float interpolated_carried_turn(const InterpolatedSnapshot *interpolated, uint32_t character);
// Where a character's joints start in the previous snapshot, or NO_INDEX if they are not to be blended.
uint32_t interpolated_earlier_joints(const InterpolatedSnapshot *interpolated, uint32_t character);
// NULL if there is none.
const SnapshotCharacter *snapshot_player(const Snapshot *snapshot);
// False for an unused place, and for a body that has flown off to infinity.
bool snapshot_shape_exists(const Snapshot *snapshot, uint32_t shape);
// Outside the debug view.
bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape);

typedef struct Bounds {
    vec3s low, high;
} Bounds;

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

Bounds snapshot_shape_bounds(const Snapshot *snapshot, uint32_t shape);

// Where a joint between bodies is. End 0 is on body a.
typedef struct Link {
    uint32_t kind;
    vec3s anchors[2];
    vec3s centers[2]; // of the bodies; the anchor itself for the world
    bool is_apart[2]; // the anchor is outside its body
    vec3s axis;
} Link;

// False for an unused place, a broken joint, or outside the debug view a ragdoll's.
bool interpolated_link(const InterpolatedSnapshot *interpolated, uint32_t index, Link *link);
