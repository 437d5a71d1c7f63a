#include "render/text/text_pass.h"

#include "io/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct TextQuad {
    float left, top, width, height;
    float atlas_x, atlas_y; // a glyph's top left texel
    float corner_radius;    // a panel's; 0 for a glyph
    GfxColor color;
} TextQuad;

static const GfxLayout LAYOUT = {.stride = sizeof(TextQuad),
                                 .attributes = {{4, GFX_FLOAT, offsetof(TextQuad, left)},
                                                {3, GFX_FLOAT, offsetof(TextQuad, atlas_x)},
                                                {4, GFX_UNORM8, offsetof(TextQuad, color)}}};

bool text_pass_init(TextPass *pass, const Quality *quality) {
    pass->glyphs = glyphs_create();
    if (!pass->glyphs) {
        log_warning("no text will be drawn: %s. On Debian, install fonts-dejavu-core", keel_last_error());
    }
    return shader_build(&pass->program, "text.vert", "text.frag", "", quality);
}

void text_pass_free(TextPass *pass) {
    gfx_program_destroy(pass->program);
    gfx_buffer_destroy(pass->buffer);
    free(pass->quads.items);
    glyphs_destroy(pass->glyphs);
}

void text_begin(TextPass *pass, int line_height) {
    pass->quads.count = 0;
    pass->has_failed = false;
    text_set_face(pass, line_height, false);
    if (pass->glyphs) {
        glyphs_evict_if_full(pass->glyphs);
    }
}

void text_set_face(TextPass *pass, int line_height, bool is_bold) {
    pass->face = (Face){(uint16_t)MIN(MAX(line_height, 1), MAX_LINE_HEIGHT), is_bold};
}

// Takes one character from the text. False at the end of the line.
static bool next_glyph(const TextPass *pass, const char **text, Glyph *glyph) {
    if (**text == 0 || **text == '\n' || !pass->glyphs) {
        return false;
    }
    int32_t code = text_next_character(text);
    *glyph = glyphs_get(pass->glyphs, pass->face, code < 0 ? '?' : (uint32_t)code);
    return true;
}

float text_width(const TextPass *pass, const char *text) {
    float width = 0;
    for (Glyph glyph; next_glyph(pass, &text, &glyph);) {
        width += glyph.advance;
    }
    return width;
}

const char *text_next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end && end[1] ? end + 1 : NULL;
}

void text_add(TextPass *pass, float left, float top, const char *text, uint32_t color) {
    float x = roundf(left);
    float baseline = roundf(top + 0.72f * (float)pass->face.line_height);
    for (Glyph glyph; next_glyph(pass, &text, &glyph); x += glyph.advance) {
        TextQuad quad = {x + glyph.left, baseline + glyph.top,     glyph.width, glyph.height, glyph.atlas_x,
                         glyph.atlas_y,  .color = gfx_color(color)};
        pass->has_failed |= !ARRAY_PUSH(pass->quads, quad);
    }
}

void text_add_elided(TextPass *pass, float left, float top, float width, const char *text, uint32_t color) {
    float dots = text_width(pass, text) > width ? text_width(pass, "..") : 0;
    while (*text && text_width(pass, text) > width - dots) {
        text_next_character(&text);
    }
    text_add(pass, left, top, dots > 0 ? ".." : "", color);
    text_add(pass, left + dots, top, text, color);
}

const char *text_wrap_row(const TextPass *pass, const char *text, float width, char row[TEXT_ROW_SIZE]) {
    size_t length = 0, last_space = 0;
    while (text[length] && text[length] != '\n') {
        const char *next = text + length;
        text_next_character(&next);
        size_t longer = (size_t)(next - text);
        last_space = text[length] == ' ' ? length : last_space;
        snprintf(row, TEXT_ROW_SIZE, "%.*s", (int)longer, text);
        if (longer >= TEXT_ROW_SIZE || (length && text_width(pass, row) > width)) {
            length = last_space ? last_space : length;
            break;
        }
        length = longer;
    }
    row[length && text[length - 1] == '\r' ? length - 1 : length] = '\0';
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

void text_add_panel(TextPass *pass, float left, float top, float width, float height, uint32_t color) {
    float radius = fmaxf(fminf(0.35f * (float)pass->face.line_height, fminf(width, height) / 2), 0.5f);
    TextQuad quad = {roundf(left), roundf(top), roundf(width), roundf(height), 0, 0, radius, gfx_color(color)};
    pass->has_failed |= !ARRAY_PUSH(pass->quads, quad);
}

bool text_draw(TextPass *pass, CanvasSize size) {
    if (pass->glyphs && pass->quads.count) {
        gfx_set_state((GfxState){.blend = GFX_BLEND_ALPHA});
        gfx_use_program(pass->program);
        gfx_set_floats(gfx_uniform(pass->program, "canvas"), (float[]){(float)size.width, (float)size.height}, 2);
        gfx_bind_texture(UNIT_IMAGE, glyphs_texture(pass->glyphs));
        gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->quads.items, pass->quads.count * sizeof(TextQuad));
        gfx_draw_quads(&LAYOUT, pass->buffer, 0, pass->quads.count);
    }
    return !pass->has_failed;
}
