// Sprites to draw, as plain data for the renderer. `atlas` indexes the table of atlases that is passed with them.
#pragma once

#include "keel/sprite.h"

typedef struct SpriteRect {
    float left, bottom, right, top;
} SpriteRect;

enum { SPRITE_FLIP_X = 1, SPRITE_FLIP_Y = 2 };

#define SPRITE_WHITE UINT32_C(0xFFFFFFFF)

typedef struct Sprite {
    float position[3]; // m, of the anchor
    float angle;       // radians, counter-clockwise about the anchor
    float size[2];     // m, of the untrimmed picture
    float anchor[2];   // 0, 0 is the picture's bottom left and 1, 1 its top right
    uint32_t atlas, region;
    uint32_t tint;  // 0xRRGGBBAA, which multiplies the picture
    int16_t layer;  // higher ones are drawn later
    uint16_t flips; // they mirror the picture within its untrimmed rectangle
} Sprite;

// A parallax background: it scrolls more slowly than the world, and may repeat endlessly.
typedef struct Backdrop {
    Sprite sprite;  // its position when the view is centred on the origin; its angle is ignored
    float lag[2];   // the fraction of the camera's motion that it follows: 0 stays with the world, 1 with the camera
    float drift[2]; // m/s
    uint32_t flags; // KEEL_REPEAT_X, KEEL_REPEAT_Y and KEEL_FILL_BELOW; other bits are ignored
} Backdrop;
