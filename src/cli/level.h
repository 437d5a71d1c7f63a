// The scene that a command runs, with the command line's changes to it.
#pragma once

#include "asset/scene.h"

// A NULL path is the demo. A `character` replaces the player's model, or becomes the player of a scene that has none.
// Every model is tried here, so that a bad one is reported before a window opens or a kernel compiles.
Scene *level_load(const char *path, const char *character);
// A new world at the scene's start. `device` is as in keel_world_def.
keel_world *level_start(const Scene *scene, const char *device);
