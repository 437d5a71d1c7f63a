// An instant between two ticks, and where things are at it.
#pragma once

#include "world/snapshot.h"

// The two may be the same snapshot. What `current` holds is drawn; anything that `previous` lacks is not blended.
typedef struct Moment {
    const Snapshot *previous, *current;
    float blend; // 0 is previous and 1 is current
} Moment;

static inline Moment moment_at(const Snapshot *snapshot) {
    return (Moment){snapshot, snapshot, 1};
}

// Indices are into the current snapshot's shapes and characters.
Pose moment_shape_pose(const Moment *moment, uint32_t shape);
Affine moment_joint(const Moment *moment, uint32_t character, uint32_t node);
keel_vec3 moment_character_position(const Moment *moment, uint32_t character);
// NULL if there is none.
const SnapshotCharacter *snapshot_player(const Snapshot *snapshot);
// False for an unused place, and for a body that has flown off to infinity.
bool snapshot_shape_is_drawn(const Snapshot *snapshot, uint32_t shape);
