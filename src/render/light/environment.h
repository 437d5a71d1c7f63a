// A sky picture on the graphics device: once as the background, and once blurred for image-based lighting.
#pragma once

#include "gfx/gfx.h"
#include "world/snapshot.h"

// Starts zeroed.
typedef struct Environment {
    uint64_t serial;
    GfxTexture background;
    // Equirectangular, with a mip level for each roughness from 0 to 1 in even steps. Each level is the picture
    // convolved with the GGX lobe, so the last is also the irradiance divided by pi.
    GfxTexture blurred;
} Environment;

// Does nothing if it holds this picture already. NULL empties it.
bool environment_update(Environment *environment, const SkyPicture *picture);
