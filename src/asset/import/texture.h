// The images of a model that is being imported. Each is given by its index, or by -1 for none.
#pragma once

#include "asset/import/import.h"

// Decodes a texture once. With no `embedded` data, `name` is a path. One that is missing, too large or in a format that
// is not read gives a warning and -1. A damaged one is an error.
bool import_texture(Import *import, const char *name, Bytes embedded, int32_t *image);

// Makes one pixel of a new image from two others, either of which may be NULL.
typedef void PixelMaker(const ModelImage *const sources[2], float u, float v, const void *user, uint8_t out[4]);

typedef struct ImageRecipe {
    const char *name; // of `make`
    PixelMaker *make;
    int32_t sources[2];
    const void *user; // with no padding, since equal recipes are found by their bytes
    size_t user_size;
} ImageRecipe;

// The result is as large as the larger source, and is made once.
bool import_derive_image(Import *import, ImageRecipe recipe, int32_t *image);
// The nearest pixel of a repeating image, or white for NULL.
const uint8_t *image_pixel(const ModelImage *image, float u, float v);
// Adds a copy of an image.
bool import_copy_image(Import *import, int32_t source, int32_t *image);
