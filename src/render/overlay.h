// Lays out the text over the picture.
#pragma once

#include "render/renderer.h"

static const uint32_t PANEL = 0x121a26b4, BRIGHT = 0xffffffff, DIM = 0xc3cfddff, ACCENT = 0xffd47eff;

// Pixels.
float overlay_line_height(CanvasSize size);
bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size, mat4s to_clip);
