// Letters in one texture. Each is rasterised at the size it is shown, so that it stays sharp on any display.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TALLEST_LINE = 400 };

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
// Call it between frames: it forgets every glyph if the texture is filling up.
void glyphs_tidy(Glyphs *glyphs);
// One that finds no room is blank until the next frame.
Glyph glyphs_get(Glyphs *glyphs, Face face, uint32_t code);
void glyphs_bind(const Glyphs *glyphs);
