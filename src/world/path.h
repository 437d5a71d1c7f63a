// The position at any time of a body that follows a scene path.
#pragma once

#include "base/vector.h"
#include "scene/scene.h"

// The body waits at each point before leaving it, and retraces the path unless it is a loop.
vec3s path_position(const ScenePath *path, double seconds);
