// Draws an atlas's regions and their labels on a canvas, for `keel view`. Places are in pixels from the top left.
#pragma once

#include "render/sprite/sprite_pass.h"
#include "render/text/text_pass.h"

#define EASEL_INK UINT32_C(0xE8EDF5FF)

typedef struct Easel {
    const Atlas *atlas;
    Canvas *canvas;
    SpritePass *sprites;
    TextPass *text;
    float line; // pixels between lines of text
} Easel;

typedef struct EaselBox {
    float left, top, width, height;
} EaselBox;

// Takes the canvas, which may be NULL after a failure. Close the easel even if this fails.
bool easel_open(Easel *easel, const Atlas *atlas, Canvas *canvas);
void easel_close(Easel *easel);

bool easel_begin(Easel *easel);
// At once, so under every picture. The colour is 0xRRGGBB.
void easel_fill(const Easel *easel, EaselBox box, uint32_t color);
// One frame of an animation, on a card, at the zoom that fits all its frames in the box.
bool easel_add_frame(Easel *easel, EaselBox box, uint32_t animation, uint32_t frame);
// Drops the start of a name that is too long, since its end tells it from its neighbours.
void easel_add_label(Easel *easel, EaselBox box, const char *name, uint32_t color);
bool easel_end(Easel *easel);
