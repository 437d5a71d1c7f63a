// Takes pictures of a world with no display.
#pragma once

#include "camera/spring_arm.h"
#include "render/renderer.h"
#include "world/capture.h"

// Starts zeroed.
typedef struct Screenshot {
    Canvas *canvas;
    Renderer *renderer;
    Capture *capture;
    SpringArm spring_arm;
} Screenshot;

bool screenshot_open(Screenshot *screenshot);
// Call it before the world is destroyed, even if opening failed.
void screenshot_close(Screenshot *screenshot);

// Copies the world as it is now, for the pictures that follow.
const Snapshot *screenshot_capture(Screenshot *screenshot, keel_world *world);
// The overlay may be NULL.
bool screenshot_save(Screenshot *screenshot, const Camera *camera, const Overlay *overlay, const char *path);
