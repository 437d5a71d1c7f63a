// RGBA8 images in memory. Errors name the file.
#pragma once

#include "base/limits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// Filled with transparent black.
bool pixels_create(Pixels *pixels, int width, int height);
bool pixels_load(Pixels *pixels, const char *path);
// Reads only the size, without decoding.
bool pixels_measure(Pixels *pixels, const char *path);
// Whether the file is an animated GIF or PNG. Only the first frame of one is loaded.
bool pixels_is_animated(const char *path);
// It replaces no other picture unless that is forced.
bool pixels_save(const Pixels *pixels, const char *path);

// A page is tagged with a PNG text chunk, so that the packer never packs it as a frame, and overwrites no other image.
// Its seal holds a hash of the atlas's text, since that format has no comments to keep one in.
// Unless it is forced, it replaces only a sealed page or an equal one.
bool pixels_save_page(const Pixels *pixels, const char *path, uint64_t atlas_hash);
bool pixels_is_page(const char *path);
// False for an edited page, and for a file that is missing or is no page.
bool pixels_page_is_sealed(const char *path, uint64_t *atlas_hash);

void pixels_premultiply(Pixels *pixels);
void pixels_unpremultiply(Pixels *pixels);
// Sets fully transparent pixels to black.
void pixels_clear_transparent(Pixels *pixels);
