// Graphics quality settings.
#pragma once

#include "gfx/canvas.h"

// What a frame uses. With none it is daylight, with haze. shaders/frame.glsl has the same values.
enum {
    FEATURE_SKY = 1 << 0, // the scene sets its own
    FEATURE_NO_SUN = 1 << 1,
    FEATURE_CASCADES = 1 << 2,
    FEATURE_PLAIN_SKY = 1 << 3,
    FEATURE_PICTURE = 1 << 4,
    FEATURE_PICTURE_LIGHT = 1 << 5,
    FEATURE_NO_HAZE = 1 << 6,
    FEATURE_FOG = 1 << 7,
    FEATURE_LIGHTS = 1 << 8, // that have no shadows
    FEATURE_SHADOWED_LIGHTS = 1 << 9,
    FEATURE_SPOTS = 1 << 10,
    FEATURE_AMBIENT_OCCLUSION = 1 << 11,
    FEATURE_ORTHOGRAPHIC = 1 << 12,
};

typedef struct Quality {
    int samples;                             // MSAA samples; with 0, a post-process smooths edges instead
    int max_pixels;                          // a larger scene is drawn at this many, and upscaled; 0 for no limit
    int max_lit_pixels, max_shadowed_pixels; // the same for a scene with lights, and for one whose lights have shadows
    int shadow_size;                         // texels along the side of the sun's map, which cascades share
    int shadow_taps;                         // PCF taps along each side of the filter
    float shadow_radius;                     // m from the map's centre to its side, when the camera is close
    float lod_pixels;                        // a round shape with a smaller radius on screen gets the coarse mesh
    int shadowed_lights, light_shadow_size;  // how many lights get shadows, and the texels along a face of each
    int bloom_divisor;                       // bloom starts at this fraction of the picture's width
    bool is_trilinear, has_cascades, has_ambient_occlusion, has_simple_brdf;
    bool keeps_still_shadows;  // a second copy of each shadow map holds only the still casters
    uint32_t features;         // what the frame being drawn uses, which chooses among a lit shader's variants
    const char *shader_folder; // its files replace the embedded shaders; or NULL
} Quality;

// Low for a window drawn by software and high otherwise, unless KEEL_QUALITY is "low" or "high".
Quality quality_choose(const Canvas *canvas);
