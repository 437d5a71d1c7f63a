// Camera collision: a spring arm from the player's chest, which a sphere cast shortens to keep the eye out of walls.
#pragma once

#include "camera/camera.h"
#include "camera/obstacles.h"

// Starts zeroed.
typedef struct SpringArm {
    Obstacles obstacles;
    Snapshot without_player; // a copy of the current snapshot, in which the player has no model
    ARRAY(SnapshotCharacter) characters;
} SpringArm;

void spring_arm_free(SpringArm *spring_arm);

// Call after camera_start or camera_step, with the same seconds. It ignores a side view, and a camera that follows
// nobody. If the eye is too close to the player, `interpolated` is pointed at a copy of its snapshot without the
// player's model, which is valid until the next call.
bool spring_arm_step(SpringArm *spring_arm, Camera *camera, InterpolatedSnapshot *interpolated, float seconds);
