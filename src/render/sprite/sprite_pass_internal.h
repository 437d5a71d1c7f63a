// The sprite pass's state: sprite_quads.c fills it, and sprite_pass.c draws it.
#pragma once

#include "render/shader.h"
#include "render/sprite/sprite_pass.h"

// shaders/sprite.vert explains the fields.
typedef struct SpriteQuad {
    float pivot[4];
    SpriteRect box, texels;
    uint16_t stored[4];
    GfxColor color;
    uint16_t flags;
} SpriteQuad;

enum { QUAD_OPEN_LEFT = 1, QUAD_OPEN_BOTTOM = 2, QUAD_OPEN_RIGHT = 4, QUAD_OPEN_TOP = 8, QUAD_ROTATED = 16 };

typedef struct SpriteOrder {
    int32_t layer;
    uint32_t atlas, page, quad;
} SpriteOrder;

typedef struct CachedPage {
    uint64_t atlas_serial;
    uint32_t page;
    GfxTexture texture;
} CachedPage;

struct SpritePass {
    const Quality *quality;
    GfxProgram program;
    LitShader *lit_shaders[SPRITE_LIGHTINGS]; // each is made when it is first needed
    GfxBuffer buffer;
    int softness, page_size; // uniforms
    ARRAY(CachedPage) pages;

    SpriteView view;
    vec4s planes[6]; // of the view frustum, facing inwards; only the four sides cull
    const Atlas *const *atlases;
    uint32_t atlas_count;
    ARRAY(SpriteQuad) quads, sorted; // `sorted` is what the buffer holds
    ARRAY(SpriteOrder) order;
    uint32_t draw_calls;
};
