// How much a frame may cost.
#pragma once

#include "gfx/canvas.h"

typedef struct Quality {
    int samples;               // a pixel; 0 smooths edges afterwards instead
    int most_pixels;           // a larger scene is drawn at this many, and stretched; 0 for no limit
    int shadow_size;           // texels along the map's side
    int shadow_taps;           // along each side of the filter
    float shadow_reach;        // m from the map's centre to its side, when the camera is close
    float fine_pixels;         // a round shape with a smaller radius on screen gets the coarse mesh
    bool blends_mipmaps;       // trilinear filtering
    const char *shader_folder; // its files come before the built-in ones; or NULL
} Quality;

// Low for a window drawn by software and high otherwise, unless KEEL_QUALITY is "low" or "high".
Quality quality_choose(const Canvas *canvas);
