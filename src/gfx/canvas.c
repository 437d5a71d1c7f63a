#include "gfx/canvas_internal.h"
#include "io/output.h"
#include "io/png_seal.h"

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

static void append_png(void *writer, void *data, int size) {
    bytes_put(writer, data, (size_t)size);
}

bool png_write(const char *path, const uint8_t *rgb, int width, int height) {
    ByteWriter png = {0};
    bool ok =
        ((stbi_write_png_to_func(append_png, &png, width, height, 3, rgb, 0) && png_seal(&png, SCREENSHOT_NOTE)) ||
         FAIL("%s: there is not enough memory to encode the picture", path)) &&
        output_write(path, OUTPUT_PICTURE, png.bytes.items, png.bytes.count);
    free(png.bytes.items);
    return ok;
}

bool canvas_save_png(const Canvas *canvas, const char *path) {
    uint8_t *pixels = canvas_read(canvas);
    bool ok = pixels && png_write(path, pixels, canvas->size.width, canvas->size.height);
    free(pixels);
    return ok;
}
