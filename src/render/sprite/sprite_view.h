// The projection and the filter with which sprites are drawn.
#pragma once

#include "base/vector.h"
#include "sprite/sprite.h"

typedef enum SpriteFilter {
    SPRITE_FILTER_PAGE,  // what each page's atlas asks for
    SPRITE_FILTER_SHARP, // pixel art blends only at texel borders, so it does not shimmer at a fractional zoom
} SpriteFilter;

// shaders/sprite.frag has the same values.
typedef enum SpriteLighting {
    SPRITES_UNLIT,
    SPRITES_TINTED, // by the sky's ambient colour and the lights
    SPRITES_SHADED, // as billboards among solids, with the sun, its shadows and fog too
    SPRITE_LIGHTINGS
} SpriteLighting;

typedef struct SpriteView {
    mat4s to_clip;
    vec3s right, up; // a sprite's axes in the world: x and y, or the camera's own for billboards in a 3D scene
    float center[2]; // m; parallax is measured from here
    SpriteFilter filter;
    bool tests_depth;
    SpriteLighting lighting;
} SpriteView;

// Looks down -z, through any projection, at sprites parallel to the xy plane.
SpriteView sprite_view_make(mat4s to_clip, float center_x, float center_y);
// An orthographic view of a canvas, shifted by under a pixel to put the world's origin on a pixel's corner. If
// `pixels_per_metre` is a whole multiple of the art's, every texel covers the same number of pixels.
SpriteView sprite_view_pixel_exact(float center_x, float center_y, float pixels_per_metre, int width, int height);
// The bounding rectangle of the visible part of the plane at this z. It is huge if the plane's horizon is visible.
SpriteRect sprite_view_rect(const SpriteView *view, float z);
