#include "gfx/canvas_internal.h"
#include "io/output.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <stb_image_write.h>
#include <string.h>

void canvas_close(Canvas *canvas) {
    if (canvas) {
        device_close(canvas->interop_device);
        canvas->close(canvas);
    }
}

Device *canvas_interop_device(const Canvas *canvas) {
    return canvas->interop_device;
}

bool canvas_is_software(const Canvas *canvas) {
    return canvas->is_software;
}

const Device *canvas_share(Canvas *canvas, const char *choice) {
    GlContext gl = {true, eglGetCurrentDisplay(), eglGetCurrentContext()};
    canvas->interop_device = gl_interop_open(choice, gl.context || !canvas->find_glx ? gl : canvas->find_glx());
    return canvas->interop_device;
}

void canvas_use_map(Canvas *canvas, const InputMap *map) {
    canvas->map = map;
}

Controls canvas_poll(Canvas *canvas) {
    return canvas->poll ? canvas->poll(canvas) : (Controls){0};
}

const RawInput *canvas_input(const Canvas *canvas) {
    return &canvas->input;
}

void canvas_present(Canvas *canvas) {
    if (canvas->present) {
        canvas->present(canvas);
    }
}

CanvasSize canvas_size(const Canvas *canvas) {
    return canvas->size;
}

void canvas_bind(const Canvas *canvas) {
    gfx_bind_target(&(GfxTarget){canvas->size.width, canvas->size.height, .framebuffer = canvas->target.framebuffer});
}

uint8_t *canvas_read(const Canvas *canvas) {
    size_t row_size = (size_t)canvas->size.width * 3;
    size_t height = (size_t)canvas->size.height;
    uint8_t *pixels = allocate(height + 1, row_size); // a spare row, for swapping
    if (!pixels) {
        return NULL;
    }
    canvas_bind(canvas);
    glReadPixels(0, 0, canvas->size.width, canvas->size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    // OpenGL gives the bottom row first.
    uint8_t *spare = pixels + height * row_size;
    for (uint8_t *upper = pixels, *lower = spare - row_size; upper < lower; upper += row_size, lower -= row_size) {
        memcpy(spare, upper, row_size);
        memcpy(upper, lower, row_size);
        memcpy(lower, spare, row_size);
    }
    return pixels;
}

typedef struct PngFile {
    const char *path;
    bool written;
} PngFile;

// stb passes the whole PNG in one call.
static void write_png(void *context, void *data, int size) {
    PngFile *file = context;
    file->written = output_write(file->path, OUTPUT_PICTURE, data, (size_t)size);
}

bool png_write(const char *path, const uint8_t *rgb, int width, int height) {
    PngFile file = {.path = path};
    bool encoded = stbi_write_png_to_func(write_png, &file, width, height, 3, rgb, 0);
    return encoded ? file.written : FAIL("%s: there is not enough memory to encode the picture", path);
}

bool canvas_save_png(const Canvas *canvas, const char *path) {
    uint8_t *pixels = canvas_read(canvas);
    bool ok = pixels && png_write(path, pixels, canvas->size.width, canvas->size.height);
    free(pixels);
    return ok;
}
