#include "render/light/shadow_atlas.h"

#include "base/hash.h"
#include "render/shader.h"

void shadow_atlas_free(ShadowAtlas *atlas) {
    gfx_target_destroy(&atlas->target);
    gfx_target_destroy(&atlas->still_layer);
}

void shadow_atlas_forget(ShadowAtlas *atlas) {
    memset(atlas->tiles, 0, sizeof atlas->tiles);
}

void casters_draw(const Casters *casters, const View *view, Viewer viewer, GfxState state) {
    gfx_buffer_upload(casters->shadow_view, GFX_STREAM, &view->to_clip[viewer], sizeof(mat4s));
    gfx_bind_uniform_buffer(SHADOW_VIEW_BINDING, *casters->shadow_view);
    casters->draw(casters->user, viewer, view->layer, state);
}

static bool begin(const ShadowAtlas *atlas, GfxTarget *target) {
    GfxTextureDef def = {atlas->columns * atlas->tile_side, atlas->rows * atlas->tile_side, GFX_DEPTH32F, GFX_LINEAR,
                         .is_shadow_map = true};
    return gfx_target_begin(target, def, 0) ||
           FAIL("the graphics driver cannot make a shadow map of %dx%d. Try KEEL_QUALITY=low", def.width, def.height);
}

// Into the bound target. The moving casters go over a copy of the still layer.
static void draw_tile(const ShadowAtlas *atlas, int tile, View *view, const Casters *casters, CasterLayer layer) {
    // The bias is enough for one bilinear tap on any slope. A normal offset in the shaders covers a wider filter.
    GfxState biased = {.depth_test = GFX_DEPTH_LESS_EQUAL,
                       .writes_depth = true,
                       .clamps_depth = atlas->clamps_depth,
                       .slope_bias = 1,
                       .depth_bias = 8};
    int side = atlas->tile_side, x = tile % atlas->columns * side, y = tile / atlas->columns * side;
    gfx_set_viewport(x, y, side, side);
    if (layer == LAYER_MOVING) {
        gfx_copy_depth_rect(&atlas->still_layer, x, y, side, side);
    } else if (atlas->columns * atlas->rows == 1) {
        gfx_clear_depth();
    } else {
        gfx_clear_depth_rect(x, y, side, side);
    }
    view->layer = layer;
    casters_draw(casters, view, atlas->viewers[tile], biased);
    view->layer = LAYER_BOTH;
}

static bool update_tile(ShadowAtlas *atlas, int index, View *view, const Casters *casters, uint32_t *drawn) {
    ShadowTile *tile = &atlas->tiles[index];
    CasterHashes hashes = view->caster_hashes[atlas->viewers[index]];
    bool has_still = hashes.still != 0;
    hashes.still = HASH_VALUE(HASH_VALUE(hashes.still, view->to_clip[atlas->viewers[index]]), atlas->tile_side) | 1;
    if (hashes.still == tile->shown.still && hashes.moving == tile->shown.moving) {
        return true;
    }
    // The still layer is worth drawing only once the viewer has stopped.
    if (atlas->keeps_still_layer && has_still && hashes.still == tile->shown.still && hashes.still != tile->kept) {
        if (!begin(atlas, &atlas->still_layer)) {
            return false;
        }
        draw_tile(atlas, index, view, casters, LAYER_STILL);
        tile->kept = hashes.still;
        gfx_bind_target(&atlas->target);
    }
    draw_tile(atlas, index, view, casters, hashes.still == tile->kept ? LAYER_MOVING : LAYER_BOTH);
    tile->shown = hashes;
    ++*drawn;
    return true;
}

bool shadow_atlas_update(ShadowAtlas *atlas, View *view, const Casters *casters, int unit, uint32_t *drawn) {
    gfx_bind_texture(unit, (GfxTexture){0});
    bool ok = begin(atlas, &atlas->target);
    for (int tile = 0; ok && tile < MAX_SHADOW_TILES; tile++) {
        if (tile >= atlas->columns * atlas->rows) {
            atlas->tiles[tile] = (ShadowTile){0}; // the tiles of another grid have been drawn over
        } else if (atlas->viewers[tile] != VIEWER_CAMERA) {
            ok = update_tile(atlas, tile, view, casters, drawn);
        }
    }
    gfx_bind_texture(unit, atlas->target.texture);
    return ok;
}
