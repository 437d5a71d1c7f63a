// Anti-aliased lines and dots in world space, with a fixed width on screen.
#pragma once

#include "base/memory.h"
#include "base/vector.h"
#include "render/shader.h"

typedef struct LineStyle {
    uint32_t color; // sRGB as 0xRRGGBBAA
    float width;    // pixels, in a picture 720 high
    bool is_on_top; // otherwise it is drawn faintly where it is occluded
} LineStyle;

// Starts zeroed.
typedef struct LinePass {
    GfxProgram program;
    GfxBuffer buffer;
    ARRAY(struct Line) lines[2]; // indexed by is_on_top
    bool has_failed;
} LinePass;

bool line_pass_init(LinePass *pass, const Quality *quality);
void line_pass_free(LinePass *pass);
// A line of zero length is a dot.
void line_add(LinePass *pass, LineStyle style, vec3s from, vec3s to);
// Draws and clears the lines. False if adding one ran out of memory.
bool line_pass_draw(LinePass *pass);
