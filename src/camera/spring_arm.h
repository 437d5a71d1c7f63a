// Keeps a camera that follows the player out of walls, as if it rode on an arm from the player's chest.
#pragma once

#include "camera/camera.h"

typedef struct SpringArm SpringArm;

// It keeps a tree for each hull and mesh that the camera has come near.
SpringArm *spring_arm_create(void);
void spring_arm_destroy(SpringArm *spring_arm);

// Call after camera_start or camera_step, with the same seconds. It leaves alone a side view, and a camera that follows
// nobody. If the eye is too close to the player, the moment loses the player's model; it then lasts till the next call.
bool spring_arm_step(SpringArm *spring_arm, Camera *camera, InterpolatedSnapshot *interpolated, float seconds);
