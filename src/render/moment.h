// An instant between two ticks, and where things are at it.
#pragma once

#include "base/vector.h"
#include "world/snapshot.h"

// The two may be the same snapshot. What `current` holds is drawn; anything that `previous` lacks is not blended.
typedef struct Moment {
    const Snapshot *previous, *current;
    float blend; // 0 is previous and 1 is current
} Moment;

static inline Moment moment_at(const Snapshot *snapshot) {
    return (Moment){snapshot, snapshot, 1};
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

// Indices are into the current snapshot's poses, shapes and characters. These are all in world space.
Pose moment_body_pose(const Moment *moment, uint32_t body);
Pose moment_shape_pose(const Moment *moment, uint32_t shape);
Affine moment_joint(const Moment *moment, uint32_t character, uint32_t node);
keel_vec3 moment_character_position(const Moment *moment, uint32_t character);
// NULL if there is none.
const SnapshotCharacter *snapshot_player(const Snapshot *snapshot);
// False for an unused place, and for a body that has flown off to infinity.
bool snapshot_shape_exists(const Snapshot *snapshot, uint32_t shape);
// Outside the debug view.
bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape);

typedef struct Bounds {
    vec3s low, high;
} Bounds;

Bounds snapshot_shape_bounds(const Snapshot *snapshot, uint32_t shape);

// Where a joint between bodies is. End 0 is on body a.
typedef struct Link {
    uint32_t kind;
    vec3s anchors[2];
    vec3s centers[2]; // of the bodies; the anchor itself for the world
    bool is_apart[2]; // the anchor is outside its body
    vec3s axis;
} Link;

// False for an unused place, or a broken joint.
bool moment_link(const Moment *moment, uint32_t index, Link *link);
