#include "render/sprite/sprite_pass_internal.h"

static const GfxLayout LAYOUT = {.stride = sizeof(SpriteQuad),
                                 .attributes = {{4, GFX_FLOAT, offsetof(SpriteQuad, pivot)},
                                                {4, GFX_FLOAT, offsetof(SpriteQuad, box)},
                                                {4, GFX_FLOAT, offsetof(SpriteQuad, texels)},
                                                {4, GFX_UINT16, offsetof(SpriteQuad, stored)},
                                                {4, GFX_UNORM8, offsetof(SpriteQuad, color)},
                                                {1, GFX_UINT16, offsetof(SpriteQuad, flags)}}};

SpritePass *sprite_pass_create(const Quality *quality) {
    // cglm's matrices may need more alignment than malloc gives.
    SpritePass *pass = aligned_alloc(_Alignof(SpritePass), sizeof *pass);
    if (!pass) {
        error_set("there is not enough memory to draw sprites");
        return NULL;
    }
    *pass = (SpritePass){.quality = quality};
    if (!shader_build(&pass->program, "sprite.vert", "sprite.frag", "", quality)) {
        sprite_pass_destroy(pass);
        return NULL;
    }
    return pass;
}

void sprite_pass_forget_atlases(SpritePass *pass) {
    for (uint32_t i = 0; i < pass->pages.count; i++) {
        gfx_texture_destroy(pass->pages.items[i].texture);
    }
    pass->pages.count = 0;
}

void sprite_pass_destroy(SpritePass *pass) {
    if (!pass) {
        return;
    }
    sprite_pass_forget_atlases(pass);
    gfx_program_destroy(pass->program);
    for (int i = 0; i < SPRITE_LIGHTINGS; i++) {
        lit_shader_destroy(pass->lit_shaders[i]);
    }
    gfx_buffer_destroy(pass->buffer);
    free(pass->pages.items);
    free(pass->quads.items);
    free(pass->sorted.items);
    free(pass->order.items);
    free(pass);
}

void sprite_pass_begin(SpritePass *pass, const SpriteView *view, const Atlas *const *atlases, uint32_t atlas_count) {
    pass->view = *view;
    glms_frustum_planes(view->to_clip, pass->planes);
    pass->atlases = atlases;
    pass->atlas_count = atlas_count;
    pass->quads.count = pass->sorted.count = pass->order.count = pass->draw_calls = 0;
}

SpriteCounts sprite_pass_counts(const SpritePass *pass) {
    return (SpriteCounts){pass->quads.count, pass->draw_calls};
}

// Pages are premultiplied as they load, so that filtering never mixes in the colour of a transparent texel.
static bool load_page(SpritePass *pass, const Atlas *atlas, uint32_t index) {
    const AtlasPage *page = &atlas->pages.items[index];
    int largest = gfx_limits().texture_side;
    if (MAX(page->width, page->height) > largest) {
        return FAIL("%s: it is %dx%d pixels, and the graphics driver takes at most %d a side", page->path, page->width,
                    page->height, largest);
    }
    Pixels pixels;
    if (!ARRAY_RESERVE(pass->pages, (size_t)pass->pages.count + 1) || !atlas_load_page(atlas, index, &pixels)) {
        return false;
    }
    if (!page->is_premultiplied) {
        pixels_premultiply(&pixels);
    }
    GfxTexture texture = gfx_texture_create((GfxTextureDef){pixels.width, pixels.height, .pixels = pixels.rgba});
    pass->pages.items[pass->pages.count++] = (CachedPage){atlas->serial, index, texture};
    free(pixels.rgba);
    return true;
}

static bool bind_page(SpritePass *pass, const Atlas *atlas, uint32_t index) {
    uint32_t slot = 0;
    while (slot < pass->pages.count &&
           (pass->pages.items[slot].atlas_serial != atlas->serial || pass->pages.items[slot].page != index)) {
        slot++;
    }
    if (slot == pass->pages.count && !load_page(pass, atlas, index)) {
        return false;
    }
    const AtlasPage *page = &atlas->pages.items[index];
    bool is_linear = page->is_linear, is_sharp = !is_linear && pass->view.filter == SPRITE_FILTER_SHARP;
    gfx_texture_set_filter(pass->pages.items[slot].texture, is_linear || is_sharp ? GFX_LINEAR : GFX_NEAREST);
    gfx_bind_texture(UNIT_IMAGE, pass->pages.items[slot].texture);
    gfx_set_floats(pass->softness, (float[]){is_linear, is_sharp}, 2);
    gfx_set_floats(pass->page_size, (float[]){(float)page->width, (float)page->height}, 2);
    return true;
}

static int compare_batches(const SpriteOrder *a, const SpriteOrder *b) {
    int order = COMPARE(a->layer, b->layer);
    order = order ? order : COMPARE(a->atlas, b->atlas);
    return order ? order : COMPARE(a->page, b->page);
}

static int compare_order(const void *left, const void *right) {
    const SpriteOrder *a = left, *b = right;
    int order = compare_batches(a, b);
    return order ? order : COMPARE(a->quad, b->quad);
}

static bool upload(SpritePass *pass) {
    if (!ARRAY_RESERVE(pass->sorted, pass->quads.count)) {
        return false;
    }
    qsort(pass->order.items, pass->order.count, sizeof(SpriteOrder), compare_order);
    for (uint32_t i = 0; i < pass->order.count; i++) {
        pass->sorted.items[i] = pass->quads.items[pass->order.items[i].quad];
    }
    pass->sorted.count = pass->quads.count;
    gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->sorted.items, pass->sorted.count * sizeof(SpriteQuad));
    return true;
}

static bool draw_batch(SpritePass *pass, uint32_t first, uint32_t count) {
    const SpriteOrder *batch = &pass->order.items[first];
    if (!bind_page(pass, pass->atlases[batch->atlas], batch->page)) {
        return false;
    }
    gfx_draw_quads(&LAYOUT, pass->buffer, first, count);
    pass->draw_calls++;
    return true;
}

static bool use_program(SpritePass *pass) {
    SpriteLighting lighting = pass->view.lighting;
    LitShader **shader = &pass->lit_shaders[lighting];
    if (lighting != SPRITES_UNLIT && !*shader) {
        const char *defines = lighting == SPRITES_TINTED ? "#define LIGHTING 1" : "#define LIGHTING 2";
        *shader = lit_shader_create((LitShaderDef){"sprite.vert", "sprite.frag", .defines = defines}, pass->quality);
        if (!*shader) {
            return false;
        }
    }
    GfxProgram program = *shader ? lit_shader_use(*shader) : pass->program;
    gfx_use_program(program);
    pass->softness = gfx_uniform(program, "softness");
    pass->page_size = gfx_uniform(program, "page_size");
    gfx_set_floats(gfx_uniform(program, "to_clip"), (const float *)pass->view.to_clip.raw, 16);
    gfx_set_floats(gfx_uniform(program, "right"), pass->view.right.raw, 3);
    gfx_set_floats(gfx_uniform(program, "up"), pass->view.up.raw, 3);
    return true;
}

bool sprite_pass_draw(SpritePass *pass, int lowest, int highest) {
    // No face is culled, since a flipped quad faces away.
    gfx_set_state((GfxState){.depth_test = pass->view.tests_depth ? GFX_DEPTH_LESS_EQUAL : GFX_DEPTH_OFF,
                             .blend = GFX_BLEND_PREMULTIPLIED});
    bool ok = use_program(pass) && (pass->sorted.count == pass->quads.count || upload(pass));
    const SpriteOrder *order = pass->order.items;
    for (uint32_t first = 0, end = 0; ok && first < pass->order.count && order[first].layer <= highest; first = end) {
        while (end < pass->order.count && compare_batches(&order[first], &order[end]) == 0) {
            end++;
        }
        ok = order[first].layer < lowest || draw_batch(pass, first, end - first);
    }
    return ok;
}
