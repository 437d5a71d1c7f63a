// Lays out the text over the picture.
#pragma once

#include "render/renderer.h"

static const uint32_t PANEL = 0x121a26b4, BRIGHT = 0xffffffff, DIM = 0xc3cfddff, ACCENT = 0xffd47eff;

// A panel round a block of text.
void overlay_add_panel(const Sheet *sheet, SheetArea block, uint32_t color);
// The top at which a block's panel would clear those so far. It moves towards the middle, and stays
// where it is if there is no room.
float overlay_clear_top(const Sheet *sheet, SheetArea block);

// Pixels.
float overlay_line_height(CanvasSize size);
bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size, mat4s to_clip);
