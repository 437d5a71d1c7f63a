// Smooth lines and dots in the world, of a fixed width on screen.
#pragma once

#include "base/vector.h"
#include "gfx/quality.h"

typedef struct LinePass LinePass;

typedef struct Pen {
    uint32_t color; // sRGB as 0xRRGGBBAA
    float width;    // pixels, in a picture 720 high
    bool is_on_top; // otherwise it is faint where something hides it
} Pen;

LinePass *line_pass_create(const Quality *quality);
void line_pass_destroy(LinePass *pass);
// A line with no length is a dot.
void line_add(LinePass *pass, Pen pen, vec3s from, vec3s to);
// Draws and forgets what was added, with blending on. False if memory ran out on the way.
bool line_pass_draw(LinePass *pass);
