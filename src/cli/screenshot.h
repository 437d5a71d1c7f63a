// Takes pictures of a world with no display.
#pragma once

#include "render/renderer.h"

typedef struct Screenshot Screenshot;

Screenshot *screenshot_create(void);
// Before the world is destroyed. It may be NULL.
void screenshot_destroy(Screenshot *screenshot);

// Whether it shows the debug view, from the next capture on.
void screenshot_set_debug(Screenshot *screenshot, bool debug);
// Copies the world as it is now, for the pictures that follow.
const Snapshot *screenshot_capture(Screenshot *screenshot, keel_world *world);
// The overlay may be NULL.
bool screenshot_save(Screenshot *screenshot, const Camera *camera, const Overlay *overlay, const char *path);
