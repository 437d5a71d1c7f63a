// Lays out the text over the picture.
#pragma once

#include "render/renderer.h"
#include "render/text_pass.h"

bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size);
