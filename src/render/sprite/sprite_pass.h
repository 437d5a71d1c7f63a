// Sprites, tile layers and backdrops, with one instanced draw call for each page in a layer.
// Layers are painted from the lowest up. Within one, pages go in order, and a page's sprites in the order added.
#pragma once

#include "render/quality.h"
#include "render/sprite/sprite_view.h"
#include "sprite/tile_map.h"

typedef struct SpritePass SpritePass;

// The quality must outlive a pass that draws lit sprites.
SpritePass *sprite_pass_create(const Quality *quality);
void sprite_pass_destroy(SpritePass *pass);
// A page is loaded when it is first drawn, and kept until this is called.
void sprite_pass_forget_atlases(SpritePass *pass);

// Starts a frame. The table is what a sprite's `atlas` indexes, and must last until the frame is drawn.
void sprite_pass_begin(SpritePass *pass, const SpriteView *view, const Atlas *const *atlases, uint32_t atlas_count);
// Sprites outside the view are culled.
bool sprite_pass_add(SpritePass *pass, const Sprite *sprites, uint32_t count);

// These two visit only the visible tiles or repeats.
bool sprite_pass_add_tiles(SpritePass *pass, const TileLayer *tiles, double seconds);
bool sprite_pass_add_backdrop(SpritePass *pass, const Backdrop *backdrop, double seconds);

// Blends the layers from `lowest` to `highest` into the bound target, so that other things can be drawn between calls.
// It writes no depth.
bool sprite_pass_draw(SpritePass *pass, int lowest, int highest);

typedef struct SpriteCounts {
    uint32_t quads, draw_calls;
} SpriteCounts;

// Since the frame began.
SpriteCounts sprite_pass_counts(const SpritePass *pass);
