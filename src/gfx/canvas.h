// Somewhere to draw: a window, or an image that needs no display. It owns the OpenGL context: open one at a time.
#pragma once

#include "compute/device.h"
#include "input/input_map.h"

typedef struct Canvas Canvas;

// A size of 0 takes the default: 1280x720, or 960x540 for a window drawn by software. Call on the main thread.
Canvas *canvas_open_window(const char *title, int width, int height);
Canvas *canvas_open_offscreen(int width, int height);
// Destroy the renderer first.
void canvas_close(Canvas *canvas);

// Tries to share buffers with the OpenCL device that `choice` picks: see compute/gl_interop.h. Call it once, before
// making the renderer. Returns the sharer, which the canvas owns, or NULL.
const Device *canvas_share(Canvas *canvas, const char *choice);

// Until this is called a window has the shipped map. The map is not copied, and may change between polls.
void canvas_use_map(Canvas *canvas, const InputMap *map);
// Handles the window's events. Off screen nothing is ever pressed.
Controls canvas_poll(Canvas *canvas);
// What the last poll found, key by key. It lasts until the next.
const RawInput *canvas_input(const Canvas *canvas);
// Shows the frame, waiting for the display's refresh where the driver can.
void canvas_present(Canvas *canvas);

typedef struct CanvasSize {
    int width, height; // pixels, at least 1
    float scale;       // pixels to a point: 2 on a high-DPI display
} CanvasSize;

// As of the last poll.
CanvasSize canvas_size(const Canvas *canvas);
// Makes the canvas the target of OpenGL's drawing and reading.
void canvas_bind(const Canvas *canvas);

// These two read the frame just drawn, so call them before canvas_present.
// sRGB, three bytes a pixel, top row first. The caller frees it.
uint8_t *canvas_read(const Canvas *canvas);
bool canvas_save_png(const Canvas *canvas, const char *path);
