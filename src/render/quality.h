// Graphics quality settings.
#pragma once

#include "gfx/canvas.h"

typedef struct Quality {
    int samples;         // MSAA samples; with 0, a post-process smooths edges instead
    int max_pixels;      // a larger scene is drawn at this many, and upscaled; 0 for no limit
    int shadow_size;     // texels along the map's side
    int shadow_taps;     // PCF taps along each side of the filter
    float shadow_radius; // m from the map's centre to its side, when the camera is close
    float lod_pixels;    // a round shape with a smaller radius on screen gets the coarse mesh
    bool is_trilinear;
    uint32_t features;         // what the frame being drawn uses, which chooses among a lit shader's variants
    const char *shader_folder; // its files replace the embedded shaders; or NULL
} Quality;

// Low for a window drawn by software and high otherwise, unless KEEL_QUALITY is "low" or "high".
Quality quality_choose(const Canvas *canvas);
