// Starts a level on another thread, so that the window keeps answering while kernels compile.
#pragma once

#include "asset/scene.h"

typedef struct Loader Loader;

// The arguments are level_start's, and must outlive it.
Loader *loader_start(const Scene *scene, const char *device);
bool loader_is_done(const Loader *loader);
// Waits, and frees the loader. NULL, with the last error set, if the level failed to start.
keel_world *loader_finish(Loader *loader);
