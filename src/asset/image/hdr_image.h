// Pictures of high dynamic range, such as a sky's.
#pragma once

#include "base/memory.h"

typedef struct HdrImage {
    uint32_t width, height;
    float *pixels; // linear RGB, finite and not negative, top row first; the caller frees it
} HdrImage;

// Reads a Radiance .hdr file, or an ordinary picture, which is taken to be sRGB. An error names the file.
bool hdr_image_load(const char *path, HdrImage *image);
