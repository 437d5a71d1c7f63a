// Draws an atlas's regions and their labels on a canvas, for `keel view`. Positions are pixels from the top left.
#pragma once

#include "render/overlay.h"
#include "render/sprite/sprite_pass.h"

#define PAINTER_TEXT_COLOR UINT32_C(0xE8EDF5FF)

typedef struct AtlasPainter {
    const Atlas *atlas;
    Canvas *canvas;
    SpritePass *sprites;
    TextPass text;
    float line; // pixels between lines of text
} AtlasPainter;

// Takes ownership of the canvas, which may be NULL after a failure. Close the painter even if this fails.
bool painter_open(AtlasPainter *painter, const Atlas *atlas, Canvas *canvas);
void painter_close(AtlasPainter *painter);

void painter_begin(AtlasPainter *painter);
// Fills immediately, so under every frame and label. The colour is 0xRRGGBB.
void painter_fill(const AtlasPainter *painter, OverlayRect box, uint32_t color);
// Adds one frame of an animation over a backing rectangle, at the zoom that fits all its frames in the box.
bool painter_add_frame(AtlasPainter *painter, OverlayRect box, uint32_t animation, uint32_t frame);
bool painter_end(AtlasPainter *painter);
