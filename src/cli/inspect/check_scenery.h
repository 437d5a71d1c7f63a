// Checks, with no device, what only a world would otherwise find wrong in a scene's art.
#pragma once

#include "scene/scene.h"

// It reads every model and picture, gives their warnings, and looks up the parts, materials and bones that are named.
bool check_scenery(const Scene *scene);
