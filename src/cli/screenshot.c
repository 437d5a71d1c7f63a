#include "cli/screenshot.h"

bool screenshot_open(Screenshot *screenshot) {
    return (screenshot->canvas = canvas_open_offscreen(0, 0)) &&
           (screenshot->renderer = renderer_create(screenshot->canvas)) && (screenshot->capture = capture_create());
}

void screenshot_close(Screenshot *screenshot) {
    spring_arm_free(&screenshot->spring_arm);
    capture_destroy(screenshot->capture);
    renderer_destroy(screenshot->renderer);
    canvas_close(screenshot->canvas);
}

const Snapshot *screenshot_capture(Screenshot *screenshot, keel_world *world) {
    return capture_begin(screenshot->capture, world) ? capture_finish(screenshot->capture) : NULL;
}

bool screenshot_save(Screenshot *screenshot, const Camera *camera, const Overlay *overlay, const char *path) {
    InterpolatedSnapshot interpolated = interpolated_at(capture_finish(screenshot->capture));
    Camera clear = *camera;
    return spring_arm_step(&screenshot->spring_arm, &clear, &interpolated, 0) &&
           renderer_draw(screenshot->renderer, &interpolated, &clear, overlay) &&
           canvas_save_png(screenshot->canvas, path);
}
