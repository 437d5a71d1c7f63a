#include "render/light/shadow_atlas.h"

#include "base/hash.h"
#include "render/shader.h"

void shadow_atlas_free(ShadowAtlas *atlas) {
    gfx_target_destroy(&atlas->target);
}

void shadow_atlas_forget(ShadowAtlas *atlas) {
    memset(atlas->contents, 0, sizeof atlas->contents);
}

void casters_draw(const Casters *casters, const View *view, Viewer viewer, GfxState state) {
    gfx_buffer_upload(casters->shadow_view, GFX_STREAM, &view->to_clip[viewer], sizeof(mat4s));
    gfx_bind_uniform_buffer(SHADOW_VIEW_BINDING, *casters->shadow_view);
    casters->draw(casters->user, viewer, state);
}

static bool begin(ShadowAtlas *atlas) {
    GfxTextureDef def = {atlas->columns * atlas->tile_side, atlas->rows * atlas->tile_side, GFX_DEPTH32F, GFX_LINEAR,
                         .is_shadow_map = true};
    if (def.width != atlas->target.width || def.height != atlas->target.height) {
        shadow_atlas_forget(atlas);
    }
    return gfx_target_begin(&atlas->target, def, 0) ||
           FAIL("the graphics driver cannot make a shadow map of %dx%d. Try KEEL_QUALITY=low", def.width, def.height);
}

bool shadow_atlas_update(ShadowAtlas *atlas, const View *view, const Casters *casters, int unit, uint32_t *drawn) {
    // The bias is enough for one bilinear tap on any slope. A normal offset in the shaders covers a wider filter.
    GfxState biased = {.depth_test = GFX_DEPTH_LESS_EQUAL,
                       .writes_depth = true,
                       .clamps_depth = atlas->clamps_depth,
                       .slope_bias = 1,
                       .depth_bias = 8};
    gfx_bind_texture(unit, (GfxTexture){0});
    if (!begin(atlas)) {
        return false;
    }
    int side = atlas->tile_side, tiles = atlas->columns * atlas->rows;
    for (int tile = 0; tile < MAX_SHADOW_TILES; tile++) {
        Viewer viewer = atlas->viewers[tile];
        if (tile >= tiles) {
            atlas->contents[tile] = 0; // the tiles of another grid have been drawn over
        }
        if (tile >= tiles || viewer == VIEWER_CAMERA) {
            continue;
        }
        uint64_t contents = HASH_VALUE(HASH_VALUE(view->caster_hashes[viewer], view->to_clip[viewer]), side) | 1;
        if (contents == atlas->contents[tile]) {
            continue;
        }
        atlas->contents[tile] = contents;
        int x = tile % atlas->columns * side, y = tile / atlas->columns * side;
        gfx_set_viewport(x, y, side, side);
        if (tiles == 1) {
            gfx_clear_depth();
        } else {
            gfx_clear_depth_rect(x, y, side, side);
        }
        casters_draw(casters, view, viewer, biased);
        ++*drawn;
    }
    gfx_bind_texture(unit, atlas->target.texture);
    return true;
}
