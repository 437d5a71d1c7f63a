// Brings a restored world up to date with a scene that was edited after the save.
#pragma once

#include "world/scene_origin.h"

// Adds and resets the things that the scene starts with. `changes` is by kind, and by index in the scene.
bool world_load_changes(keel_world *world, const Scene *scene, ThingChange *const changes[THING_KINDS]);
