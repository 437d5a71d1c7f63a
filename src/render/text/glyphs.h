// A glyph atlas. Each glyph is rasterised at the size it is shown, so that it is sharp on any display.
#pragma once

#include "gfx/gfx.h"

enum { MAX_LINE_HEIGHT = 400 };

typedef struct Face {
    uint16_t line_height; // pixels
    bool is_bold;
} Face;

// In pixels.
typedef struct Glyph {
    float left, top; // from the pen, which is on the baseline
    float width, height, advance;
    float atlas_x, atlas_y;
} Glyph;

typedef struct Glyphs Glyphs;

// NULL if the font cannot be read.
Glyphs *glyphs_create(void);
void glyphs_destroy(Glyphs *glyphs);
// Call between frames: it drops every glyph if the atlas is nearly full.
void glyphs_evict_if_full(Glyphs *glyphs);
// A glyph that does not fit in the atlas is blank until the next frame.
Glyph glyphs_get(Glyphs *glyphs, Face face, uint32_t code);
GfxTexture glyphs_texture(const Glyphs *glyphs);
