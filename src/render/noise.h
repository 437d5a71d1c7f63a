// A small tiling texture of gradient noise, from which shaders make clouds, grass and stone.
#pragma once

#include "gfx/gfx.h"

bool noise_create(GfxTexture *texture);
