#include "cli/photo.h"

#include "base/memory.h"
#include "camera/spring_arm.h"
#include "world/capture.h"

struct Photographer {
    Canvas *canvas;
    Renderer *renderer;
    Capture *capture;
    SpringArm *spring_arm;
};

Photographer *photographer_create(void) {
    Photographer *photographer = NEW(Photographer, 1);
    if (!photographer) {
        return NULL;
    }
    photographer->canvas = canvas_open_offscreen(0, 0);
    photographer->renderer = photographer->canvas ? renderer_create(photographer->canvas) : NULL;
    photographer->capture = photographer->renderer ? capture_create() : NULL;
    photographer->spring_arm = photographer->capture ? spring_arm_create() : NULL;
    if (!photographer->spring_arm) {
        photographer_destroy(photographer);
        return NULL;
    }
    return photographer;
}

void photographer_destroy(Photographer *photographer) {
    if (photographer) {
        spring_arm_destroy(photographer->spring_arm);
        capture_destroy(photographer->capture);
        renderer_destroy(photographer->renderer);
        canvas_close(photographer->canvas);
        free(photographer);
    }
}

void photographer_set_debug(Photographer *photographer, bool debug) {
    capture_set_debug(photographer->capture, debug);
}

const Snapshot *photographer_look(Photographer *photographer, keel_world *world) {
    return capture_begin(photographer->capture, world) ? capture_finish(photographer->capture) : NULL;
}

bool photographer_save(Photographer *photographer, const Camera *camera, const Overlay *overlay, const char *path) {
    InterpolatedSnapshot interpolated = interpolated_at(capture_finish(photographer->capture));
    Camera clear = *camera;
    return spring_arm_step(photographer->spring_arm, &clear, &interpolated, 0) &&
           renderer_draw(photographer->renderer, &interpolated, &clear, overlay) &&
           canvas_save_png(photographer->canvas, path);
}
