// A depth texture that holds a grid of shadow maps, each of which is redrawn only when what it sees has changed.
#pragma once

#include "gfx/gfx.h"
#include "render/view.h"

enum { MAX_SHADOW_TILES = 48 };

// Draws all that casts a shadow, for one viewer.
typedef struct Casters {
    void (*draw)(void *user, Viewer viewer, CasterLayer layer, GfxState state);
    void *user;
    GfxBuffer *shadow_view; // for the ShadowView uniform block
} Casters;

// What a tile holds. The still casters' hashes also cover the viewer's matrix, and are 0 for nothing.
typedef struct ShadowTile {
    CasterHashes shown;
    uint64_t kept; // in the still layer
} ShadowTile;

// Starts zeroed. Set the fields up to `viewers` in each frame.
typedef struct ShadowAtlas {
    int columns, rows, tile_side;
    bool clamps_depth, keeps_still_layer;
    Viewer viewers[MAX_SHADOW_TILES]; // for each tile, in this frame; VIEWER_CAMERA where it is not needed
    ShadowTile tiles[MAX_SHADOW_TILES];
    GfxTarget target, still_layer;
} ShadowAtlas;

void shadow_atlas_free(ShadowAtlas *atlas);
// Makes every tile stale.
void shadow_atlas_forget(ShadowAtlas *atlas);
// Draws the stale tiles that have viewers, adds their number to `drawn`, and binds the texture to the unit.
bool shadow_atlas_update(ShadowAtlas *atlas, View *view, const Casters *casters, int unit, uint32_t *drawn);
// Draws the casters' depth into the bound target.
void casters_draw(const Casters *casters, const View *view, Viewer viewer, GfxState state);
