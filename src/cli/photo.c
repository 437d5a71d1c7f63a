#include "cli/photo.h"

#include "base/memory.h"
#include "render/boom.h"
#include "world/capture.h"

struct Photographer {
    Canvas *canvas;
    Renderer *renderer;
    Capture *capture;
    Boom *boom;
};

Photographer *photographer_create(void) {
    Photographer *photographer = NEW(Photographer, 1);
    if (!photographer) {
        return NULL;
    }
    photographer->canvas = canvas_open_offscreen(0, 0);
    photographer->renderer = photographer->canvas ? renderer_create(photographer->canvas) : NULL;
    photographer->capture = photographer->renderer ? capture_create() : NULL;
    photographer->boom = photographer->capture ? boom_create() : NULL;
    if (!photographer->boom) {
        photographer_destroy(photographer);
        return NULL;
    }
    return photographer;
}

void photographer_destroy(Photographer *photographer) {
    if (photographer) {
        boom_destroy(photographer->boom);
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
    Moment moment = moment_at(capture_finish(photographer->capture));
    Camera clear = *camera;
    return boom_step(photographer->boom, &clear, &moment, 0) &&
           renderer_draw(photographer->renderer, &moment, &clear, overlay) &&
           canvas_save_png(photographer->canvas, path);
}
