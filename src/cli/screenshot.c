#include "cli/screenshot.h"

#include "base/memory.h"
#include "camera/spring_arm.h"
#include "world/capture.h"

struct Screenshot {
    Canvas *canvas;
    Renderer *renderer;
    Capture *capture;
    SpringArm *spring_arm;
};

Screenshot *screenshot_create(void) {
    Screenshot *screenshot = NEW(Screenshot, 1);
    if (!screenshot) {
        return NULL;
    }
    screenshot->canvas = canvas_open_offscreen(0, 0);
    screenshot->renderer = screenshot->canvas ? renderer_create(screenshot->canvas) : NULL;
    screenshot->capture = screenshot->renderer ? capture_create() : NULL;
    screenshot->spring_arm = screenshot->capture ? spring_arm_create() : NULL;
    if (!screenshot->spring_arm) {
        screenshot_destroy(screenshot);
        return NULL;
    }
    return screenshot;
}

void screenshot_destroy(Screenshot *screenshot) {
    if (screenshot) {
        spring_arm_destroy(screenshot->spring_arm);
        capture_destroy(screenshot->capture);
        renderer_destroy(screenshot->renderer);
        canvas_close(screenshot->canvas);
        free(screenshot);
    }
}

void screenshot_set_debug(Screenshot *screenshot, bool debug) {
    capture_set_debug(screenshot->capture, debug);
}

const Snapshot *screenshot_capture(Screenshot *screenshot, keel_world *world) {
    return capture_begin(screenshot->capture, world) ? capture_finish(screenshot->capture) : NULL;
}

bool screenshot_save(Screenshot *screenshot, const Camera *camera, const Overlay *overlay, const char *path) {
    InterpolatedSnapshot interpolated = interpolated_at(capture_finish(screenshot->capture));
    Camera clear = *camera;
    return spring_arm_step(screenshot->spring_arm, &clear, &interpolated, 0) &&
           renderer_draw(screenshot->renderer, &interpolated, &clear, overlay) &&
           canvas_save_png(screenshot->canvas, path);
}
