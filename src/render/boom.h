// Keeps a camera that follows the player out of walls, as if it rode on an arm from the player's chest.
#pragma once

#include "render/camera.h"

typedef struct Boom Boom;

// It keeps a tree for each hull and mesh that the camera has come near.
Boom *boom_create(void);
void boom_destroy(Boom *boom);

// Call after camera_start or camera_step, with the same seconds. It leaves alone a side view, and a camera that follows
// nobody. If the eye is too close to the player, the moment loses the player's model; it then lasts till the next call.
bool boom_step(Boom *boom, Camera *camera, Moment *moment, float seconds);
