// The texture that holds the particles' built-in shapes, which are computed when it is made.
#pragma once

#include "gfx/gfx.h"
#include "keel/particle.h"

enum { SHEET_CELLS = 4 }; // along each side: a row for each shape but chips, and a column for each variant of it

// It has premultiplied alpha, and the top of a shape comes first.
bool shape_sheet_create(GfxTexture *texture, GfxFilter filter);
