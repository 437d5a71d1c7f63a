// Turns sprites, tiles and backdrops into quads.
#include "render/sprite/sprite_pass_internal.h"

enum { MAX_REPEATS = 256 }; // along each axis

static const AtlasRegion *region_of(const SpritePass *pass, const Sprite *sprite) {
    if (sprite->atlas >= pass->atlas_count || sprite->region >= pass->atlases[sprite->atlas]->regions.count) {
        error_set("a sprite shows region %u of atlas %u, which does not exist", sprite->region, sprite->atlas);
        return NULL;
    }
    return &pass->atlases[sprite->atlas]->regions.items[sprite->region];
}

// Exact at both ends, so that neighbouring tiles get bit-identical edges, and no cracks.
static float exact_lerp(float from, float to, float fraction) {
    return from * (1 - fraction) + to * fraction;
}

// A side that the packer trimmed is "open": the quad extends half a texel past it, as far as filtering would have
// spread the untrimmed picture.
static SpriteQuad make_quad(const Sprite *sprite, const AtlasRegion *region, SpriteRect full) {
    int right = region->offset_x + region->width, top = region->offset_y + region->height;
    unsigned flags = (region->offset_x > 0) * QUAD_OPEN_LEFT | (region->offset_y > 0) * QUAD_OPEN_BOTTOM |
                     (right < region->full_width) * QUAD_OPEN_RIGHT | (top < region->full_height) * QUAD_OPEN_TOP |
                     region->is_rotated * QUAD_ROTATED;
    SpriteRect texels = {flags & QUAD_OPEN_LEFT ? -0.5f : 0, flags & QUAD_OPEN_BOTTOM ? -0.5f : 0,
                         (float)region->width + (flags & QUAD_OPEN_RIGHT ? 0.5f : 0),
                         (float)region->height + (flags & QUAD_OPEN_TOP ? 0.5f : 0)};
    if (sprite->flips & SPRITE_FLIP_X) {
        full = (SpriteRect){full.right, full.bottom, full.left, full.top};
    }
    if (sprite->flips & SPRITE_FLIP_Y) {
        full = (SpriteRect){full.left, full.top, full.right, full.bottom};
    }
    float x = (float)region->offset_x, y = (float)region->offset_y;
    float width = (float)region->full_width, height = (float)region->full_height;
    return (SpriteQuad){
        .pivot = {sprite->position[0], sprite->position[1], sprite->position[2], sprite->angle},
        .box = {exact_lerp(full.left, full.right, (x + texels.left) / width),
                exact_lerp(full.bottom, full.top, (y + texels.bottom) / height),
                exact_lerp(full.left, full.right, (x + texels.right) / width),
                exact_lerp(full.bottom, full.top, (y + texels.top) / height)},
        .texels = texels,
        .stored = {(uint16_t)region->x, (uint16_t)region->y, (uint16_t)region->width, (uint16_t)region->height},
        .color = gfx_color(sprite->tint),
        .flags = (uint16_t)flags};
}

static bool add_quad(SpritePass *pass, const Sprite *sprite, const AtlasRegion *region, SpriteQuad quad) {
    return ARRAY_RESERVE(pass->quads, (size_t)pass->quads.count + 1) &&
           ARRAY_PUSH(pass->order, (SpriteOrder){sprite->layer, sprite->atlas, region->page, pass->quads.count}) &&
           ARRAY_PUSH(pass->quads, quad);
}

static SpriteRect local_rect(const Sprite *sprite) {
    const float *size = sprite->size, *anchor = sprite->anchor;
    return (SpriteRect){-anchor[0] * size[0], -anchor[1] * size[1], (1 - anchor[0]) * size[0],
                        (1 - anchor[1]) * size[1]};
}

static bool is_visible(const SpritePass *pass, const Sprite *sprite, SpriteRect rect) {
    float radius = MAX(fabsf(rect.left), fabsf(rect.right)) + MAX(fabsf(rect.bottom), fabsf(rect.top));
    for (int i = 0; i < 4; i++) {
        if (!(glms_vec3_dot(glms_vec3(pass->planes[i]), vec3_load(sprite->position)) + pass->planes[i].w >= -radius)) {
            return false;
        }
    }
    return true;
}

bool sprite_pass_add(SpritePass *pass, const Sprite *sprites, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Sprite *sprite = &sprites[i];
        const AtlasRegion *region = region_of(pass, sprite);
        SpriteRect rect = local_rect(sprite);
        if (!region ||
            (is_visible(pass, sprite, rect) && !add_quad(pass, sprite, region, make_quad(sprite, region, rect)))) {
            return false;
        }
    }
    return true;
}

// The visible rectangle, relative to the sprite's position.
static SpriteRect visible_rect(const SpritePass *pass, const Sprite *sprite) {
    SpriteRect visible = sprite_view_rect(&pass->view, sprite->position[2]);
    float x = sprite->position[0], y = sprite->position[1];
    return (SpriteRect){visible.left - x, visible.bottom - y, visible.right - x, visible.top - y};
}

bool sprite_pass_add_tiles(SpritePass *pass, const TileLayer *tiles, double seconds) {
    const float *center = pass->view.center;
    Sprite sprite = {.position = {tiles->lag[0] * center[0], tiles->lag[1] * center[1], tiles->z},
                     .atlas = tiles->atlas,
                     .tint = tiles->tint,
                     .layer = tiles->layer};
    TileRange range = tile_map_range(tiles->map, visible_rect(pass, &sprite));
    for (int row = range.first_row; row < range.end_row; row++) {
        for (int column = range.first_column; column < range.end_column; column++) {
            sprite.region = tile_map_region(tiles->map, column, row, seconds);
            if (sprite.region == SPRITE_NONE) {
                continue;
            }
            const AtlasRegion *region = region_of(pass, &sprite);
            if (!region || !add_quad(pass, &sprite, region,
                                     make_quad(&sprite, region, tile_map_cell_rect(tiles->map, column, row)))) {
                return false;
            }
        }
    }
    return true;
}

typedef struct Repeats {
    double start, size; // of the first copy
    int count;
} Repeats;

static Repeats repeats_along(bool repeats, double start, double size, float low, float high) {
    if (!repeats) {
        return (Repeats){start, size, 1};
    }
    double first = floor((low - start) / size), count = floor((high - start) / size) + 1 - first;
    double dropped = fmax(count - MAX_REPEATS, 0); // from both ends
    return (Repeats){start + (first + floor(dropped / 2)) * size, size, (int)(count - dropped)};
}

static float edge_of(Repeats repeats, int copy) {
    return (float)(repeats.start + copy * repeats.size);
}

// The shader clamps to the region, so a longer quad repeats its last row.
static void fill_below(SpriteQuad *quad, float bottom) {
    if (bottom < quad->box.bottom && quad->box.bottom < quad->box.top) {
        float texels_per_metre = (quad->texels.top - quad->texels.bottom) / (quad->box.top - quad->box.bottom);
        quad->texels.bottom -= (quad->box.bottom - bottom) * texels_per_metre;
        quad->box.bottom = bottom;
        quad->flags &= (uint16_t)~QUAD_OPEN_BOTTOM;
    }
}

bool sprite_pass_add_backdrop(SpritePass *pass, const Backdrop *backdrop, double seconds) {
    Sprite sprite = backdrop->sprite;
    const AtlasRegion *region = region_of(pass, &sprite);
    if (!region || !(sprite.size[0] > 0 && sprite.size[1] > 0)) {
        return region != NULL;
    }
    double start[2];
    for (int i = 0; i < 2; i++) {
        start[i] = (double)sprite.position[i] - sprite.anchor[i] * sprite.size[i] +
                   backdrop->lag[i] * pass->view.center[i] + backdrop->drift[i] * seconds;
        sprite.position[i] = 0;
    }
    sprite.angle = 0;
    SpriteRect visible = visible_rect(pass, &sprite);
    Repeats across =
        repeats_along(backdrop->flags & KEEL_REPEAT_X, start[0], sprite.size[0], visible.left, visible.right);
    Repeats up = repeats_along(backdrop->flags & KEEL_REPEAT_Y, start[1], sprite.size[1], visible.bottom, visible.top);
    for (int y = 0; y < up.count; y++) {
        for (int x = 0; x < across.count; x++) {
            SpriteRect rect = {edge_of(across, x), edge_of(up, y), edge_of(across, x + 1), edge_of(up, y + 1)};
            SpriteQuad quad = make_quad(&sprite, region, rect);
            if (y == 0 && backdrop->flags & KEEL_FILL_BELOW) {
                fill_below(&quad, visible.bottom);
            }
            if (!add_quad(pass, &sprite, region, quad)) {
                return false;
            }
        }
    }
    return true;
}
