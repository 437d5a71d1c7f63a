// A window or an off-screen image to draw on. It owns the OpenGL context, so open only one at a time.
#pragma once

#include "compute/device.h"
#include "input/input_map.h"

typedef struct Canvas Canvas;

// A size of 0 takes the default: 1280x720, or 960x540 for a window drawn by software. Call on the main thread.
Canvas *canvas_open_window(const char *title, int width, int height);
Canvas *canvas_open_offscreen(int width, int height);
// Destroy the renderer first.
void canvas_close(Canvas *canvas);

// Tries to start OpenCL-OpenGL interop on the device that `choice` picks: see compute/gl_interop.h. Call it once,
// before creating the renderer. Returns the interop device, which the canvas owns, or NULL.
const Device *canvas_share(Canvas *canvas, const char *choice);
Device *canvas_interop_device(const Canvas *canvas);
// Whether it is a window drawn by a software rasteriser, which competes with the physics for the CPU.
bool canvas_is_software(const Canvas *canvas);

// A window starts with the default map. The map is not copied, and may change between polls.
void canvas_use_map(Canvas *canvas, const InputMap *map);
// Handles the window's events. Off screen nothing is ever pressed.
Controls canvas_poll(Canvas *canvas);
// The raw input of the last poll, valid until the next.
const RawInput *canvas_input(const Canvas *canvas);
// Swaps buffers, with vsync where the driver has it.
void canvas_present(Canvas *canvas);

typedef struct CanvasSize {
    int width, height; // pixels, at least 1
    float scale;       // pixels per point: 2 on a high-DPI display
} CanvasSize;

// As of the last poll.
CanvasSize canvas_size(const Canvas *canvas);
// Makes the canvas the render target.
void canvas_bind(const Canvas *canvas);

// These two read the frame just drawn, so call them before canvas_present.
// sRGB, three bytes a pixel, top row first. The caller frees it.
uint8_t *canvas_read(const Canvas *canvas);
bool canvas_save_png(const Canvas *canvas, const char *path);
// Takes pixels as canvas_read gives them.
bool png_write(const char *path, const uint8_t *rgb, int width, int height);
