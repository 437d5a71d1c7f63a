// Pictures in memory. Errors name the file.
#pragma once

#include "base/limits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PIXELS_MAX_SIDE = MAX_IMAGE_SIDE };

typedef struct Pixels {
    uint8_t *rgba; // top row first; the owner frees it
    int width, height;
} Pixels;

static inline uint8_t *pixel_at(const Pixels *pixels, int x, int y) {
    return pixels->rgba + 4 * ((size_t)y * (size_t)pixels->width + (size_t)x);
}

static inline size_t pixels_bytes(const Pixels *pixels) {
    return 4 * (size_t)pixels->width * (size_t)pixels->height;
}

// All clear.
bool pixels_create(Pixels *pixels, int width, int height);
bool pixels_load(Pixels *pixels, const char *path);
// Gives the size alone, without decoding.
bool pixels_measure(Pixels *pixels, const char *path);
// Whether it is a GIF or PNG with more frames than the first, which is all that loads.
bool pixels_is_animated(const char *path);
bool pixels_save(const Pixels *pixels, const char *path);

// A page is signed in a PNG comment, so that the packer never takes it for a frame, and replaces nothing else.
bool pixels_save_page(const Pixels *pixels, const char *path);
bool pixels_is_page(const char *path);

void pixels_premultiply(Pixels *pixels);
void pixels_unpremultiply(Pixels *pixels);
// Makes clear pixels black.
void pixels_wipe_hidden(Pixels *pixels);
