// What the renderer is given to draw, as plain data. An `atlas` is an index into the table that it is given too.
#pragma once

#include <stdint.h>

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

enum { BACKDROP_REPEAT_X = 1, BACKDROP_REPEAT_Y = 2, BACKDROP_FILL_BELOW = 4 };

// A picture that slides by more slowly than the world, and may repeat without end.
typedef struct Backdrop {
    Sprite sprite;  // where it is when the view is centred on the origin; its angle is ignored
    float lag[2];   // the share of the view's travel that it follows: 0 stays with the world, 1 with the camera
    float drift[2]; // m/s
    uint32_t flags; // FILL_BELOW stretches its bottom row to the bottom of the view
} Backdrop;
