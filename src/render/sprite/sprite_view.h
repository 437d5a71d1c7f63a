// Where sprites are seen from.
#pragma once

#include "base/vector.h"
#include "sprite/sprite.h"

typedef enum SpriteFilter {
    SPRITE_FILTER_PAGE, // what each page's atlas asks for
    SPRITE_FILTER_NEAREST,
    SPRITE_FILTER_LINEAR,
    SPRITE_FILTER_SHARP, // nearest pages blend only where two texels meet, so they do not shimmer at an uneven zoom
} SpriteFilter;

typedef struct SpriteView {
    mat4s to_clip;
    vec3s right, up; // a picture's axes in the world: x and y, or the camera's own for sprites in a 3D scene
    float center[2]; // m; parallax is measured from here
    SpriteFilter filter;
} SpriteView;

// Looks down -z, through any projection, at pictures that lie in planes of x and y.
SpriteView sprite_view_make(mat4s to_clip, float center_x, float center_y);
// A flat view of a canvas, moved by under a pixel so that the world's origin falls on a pixel's corner.
// With a whole multiple of the art's pixels to a metre, every texel covers the same number of pixels.
SpriteView sprite_view_pixel_exact(float center_x, float center_y, float pixels_a_metre, int width, int height);
// Bounds what is in sight of the plane at this z. It is huge if the horizon is.
SpriteRect sprite_view_rect(const SpriteView *view, float z);
