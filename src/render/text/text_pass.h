// Text and rounded panels on screen. Positions are pixels from the top left; colours are sRGB as 0xRRGGBBAA.
#pragma once

#include "base/memory.h"
#include "render/shader.h"
#include "render/text/glyphs.h"

// Starts zeroed.
typedef struct TextPass {
    Glyphs *glyphs; // NULL with no font
    Face face;
    GfxProgram program;
    GfxBuffer buffer;
    ARRAY(struct TextQuad) quads;
    bool has_failed;
} TextPass;

// If the font is missing it warns, and then draws nothing.
bool text_pass_init(TextPass *pass, const Quality *quality);
void text_pass_free(TextPass *pass);

// Starts a frame's text, with lines `line_height` pixels apart.
void text_begin(TextPass *pass, int line_height);
// Applies to text that is added or measured from now on.
void text_set_face(TextPass *pass, int line_height, bool is_bold);
// These two take UTF-8 and stop at the end of its first line. What the font lacks shows as "?".
float text_width(const TextPass *pass, const char *text);
void text_add(TextPass *pass, float left, float top, const char *text, uint32_t color);
// Text that is too wide loses its start, since similar names differ at their ends.
void text_add_elided(TextPass *pass, float left, float top, float width, const char *text, uint32_t color);
void text_add_panel(TextPass *pass, float left, float top, float width, float height, uint32_t color);
// The start of the next line, or NULL after the last.
const char *text_next_line(const char *text);
enum { TEXT_ROW_SIZE = 256 };
// Copies as much as fits into `row`, and returns the rest. It breaks at a space if it can, or else between characters.
const char *text_wrap_row(const TextPass *pass, const char *text, float width, char row[TEXT_ROW_SIZE]);
// Draws everything in the order added. False if adding ran out of memory.
bool text_draw(TextPass *pass, CanvasSize size);
