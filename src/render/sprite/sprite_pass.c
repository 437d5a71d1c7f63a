#include "render/sprite/sprite_batch.h"

#include <string.h>

static const Layout LAYOUT = {.divisor = 1,
                              .stride = sizeof(SpriteQuad),
                              .attributes = {{4, GL_FLOAT, offsetof(SpriteQuad, pivot)},
                                             {4, GL_FLOAT, offsetof(SpriteQuad, box)},
                                             {4, GL_FLOAT, offsetof(SpriteQuad, texels)},
                                             {4, GL_UNSIGNED_SHORT, offsetof(SpriteQuad, stored)},
                                             {4, GL_UNSIGNED_BYTE, offsetof(SpriteQuad, color)},
                                             {1, GL_UNSIGNED_SHORT, offsetof(SpriteQuad, flags)}}};

SpritePass *sprite_pass_create(const Quality *quality) {
    // cglm's matrices may need more alignment than malloc gives.
    SpritePass *pass = aligned_alloc(_Alignof(SpritePass), sizeof *pass);
    if (!pass) {
        error_set("there is not enough memory to draw sprites");
        return NULL;
    }
    *pass = (SpritePass){.program = shader_build("sprite.vert", "sprite.frag", "", quality)};
    if (!pass->program) {
        free(pass);
        return NULL;
    }
    glGenBuffers(1, &pass->buffer);
    glGenVertexArrays(1, &pass->array);
    return pass;
}

void sprite_pass_forget_atlases(SpritePass *pass) {
    for (uint32_t i = 0; i < pass->textures.count; i++) {
        glDeleteTextures(1, &pass->textures.items[i].name);
    }
    pass->textures.count = 0;
}

void sprite_pass_destroy(SpritePass *pass) {
    if (!pass) {
        return;
    }
    sprite_pass_forget_atlases(pass);
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    free(pass->textures.items);
    free(pass->quads.items);
    free(pass->sorted.items);
    free(pass->order.items);
    free(pass);
}

void sprite_pass_begin(SpritePass *pass, const SpriteView *view, const Atlas *const *atlases, uint32_t atlas_count) {
    pass->view = *view;
    vec4s planes[6];
    glms_frustum_planes(view->to_clip, planes);
    memcpy(pass->sides, planes, sizeof pass->sides);
    pass->atlases = atlases;
    pass->atlas_count = atlas_count;
    pass->quads.count = pass->sorted.count = pass->order.count = pass->draw_calls = 0;
}

SpriteCounts sprite_pass_counts(const SpritePass *pass) {
    return (SpriteCounts){pass->quads.count, pass->draw_calls};
}

// Every page is premultiplied on its way in, so that filtering never mixes in the colour of a clear texel.
static bool load_page(SpritePass *pass, const Atlas *atlas, uint32_t index) {
    const AtlasPage *page = &atlas->pages.items[index];
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (MAX(page->width, page->height) > largest) {
        return FAIL("%s: it is %dx%d pixels, and the graphics driver takes at most %d a side", page->path, page->width,
                    page->height, largest);
    }
    Pixels pixels;
    if (!ARRAY_RESERVE(pass->textures, (size_t)pass->textures.count + 1) || !atlas_load_page(atlas, index, &pixels)) {
        return false;
    }
    if (!page->is_premultiplied) {
        pixels_premultiply(&pixels);
    }
    SpriteTexture *texture = &pass->textures.items[pass->textures.count++];
    *texture = (SpriteTexture){.atlas_serial = atlas->serial, .page = index};
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, pixels.width, pixels.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(pixels.rgba);
    return true;
}

static bool bind_page(SpritePass *pass, const Atlas *atlas, uint32_t page) {
    for (uint32_t i = 0; i < pass->textures.count; i++) {
        const SpriteTexture *texture = &pass->textures.items[i];
        if (texture->atlas_serial == atlas->serial && texture->page == page) {
            glBindTexture(GL_TEXTURE_2D, texture->name);
            return true;
        }
    }
    return load_page(pass, atlas, page);
}

static void set_filter(const SpritePass *pass, const AtlasPage *page) {
    SpriteFilter filter = pass->view.filter;
    bool is_linear = filter == SPRITE_FILTER_LINEAR || (page->is_linear && filter != SPRITE_FILTER_NEAREST);
    bool is_sharp = !is_linear && filter == SPRITE_FILTER_SHARP;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_linear || is_sharp ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_linear || is_sharp ? GL_LINEAR : GL_NEAREST);
    glUniform2f(glGetUniformLocation(pass->program, "softness"), is_linear, is_sharp);
    glUniform2f(glGetUniformLocation(pass->program, "page_size"), (float)page->width, (float)page->height);
}

static int compare_batches(const SpriteOrder *a, const SpriteOrder *b) {
    if (a->layer != b->layer) {
        return a->layer - b->layer;
    }
    if (a->atlas != b->atlas) {
        return a->atlas < b->atlas ? -1 : 1;
    }
    return (a->page > b->page) - (a->page < b->page);
}

static int compare_order(const void *left, const void *right) {
    const SpriteOrder *a = left, *b = right;
    int order = compare_batches(a, b);
    return order ? order : (a->quad > b->quad) - (a->quad < b->quad);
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
    glBufferData(GL_ARRAY_BUFFER, pass->sorted.count * (GLsizeiptr)sizeof(SpriteQuad), pass->sorted.items,
                 GL_STREAM_DRAW);
    return true;
}

static bool draw_batch(SpritePass *pass, uint32_t first, uint32_t count) {
    const SpriteOrder *batch = &pass->order.items[first];
    const Atlas *atlas = pass->atlases[batch->atlas];
    if (!bind_page(pass, atlas, batch->page)) {
        return false;
    }
    set_filter(pass, &atlas->pages.items[batch->page]);
    layout_apply(&LAYOUT, first);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    pass->draw_calls++;
    return true;
}

bool sprite_pass_draw(SpritePass *pass, int lowest, int highest) {
    glUseProgram(pass->program);
    glUniformMatrix4fv(glGetUniformLocation(pass->program, "to_clip"), 1, GL_FALSE, pass->view.to_clip.raw[0]);
    glUniform3fv(glGetUniformLocation(pass->program, "right"), 1, pass->view.right.raw);
    glUniform3fv(glGetUniformLocation(pass->program, "up"), 1, pass->view.up.raw);
    glBindVertexArray(pass->array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    glActiveTexture(GL_TEXTURE0 + UNIT_IMAGE);
    bool ok = pass->sorted.count == pass->quads.count || upload(pass);
    GLboolean culls = glIsEnabled(GL_CULL_FACE);
    glDisable(GL_CULL_FACE); // a flipped quad faces away
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    const SpriteOrder *order = pass->order.items;
    for (uint32_t first = 0, end = 0; ok && first < pass->order.count && order[first].layer <= highest; first = end) {
        while (end < pass->order.count && compare_batches(&order[first], &order[end]) == 0) {
            end++;
        }
        ok = order[first].layer < lowest || draw_batch(pass, first, end - first);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    if (culls) {
        glEnable(GL_CULL_FACE);
    }
    return ok;
}
