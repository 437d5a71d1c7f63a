// Where a body that follows a path is at any time.
#pragma once

#include "base/vector.h"
#include "scene/scene.h"

// It waits at each point before it leaves it, and comes back the same way unless the path is a loop.
vec3s path_position(const ScenePath *path, double seconds);
