#include "render/text_pass.h"

#include "base/file.h"
#include "base/memory.h"
#include "render/shader.h"

#include <math.h>
#include <stb_truetype.h>

enum { FIRST_LATIN = 32, LATIN_COUNT = 256 - FIRST_LATIN, FIRST_DASH = 0x2012, DASH_COUNT = 3 };

typedef struct Quad {
    float box[4];   // left, top, width, height
    float atlas[3]; // a glyph's top left texel; then a panel's corner radius, which is 0 for a glyph
    uint8_t color[4];
} Quad;

struct TextPass {
    char *font;
    int line_height; // that the atlas was made for
    stbtt_packedchar glyphs[LATIN_COUNT + DASH_COUNT];
    GLuint program, array, buffer, atlas;
    ARRAY(Quad) quads;
    bool has_failed;
};

TextPass *text_pass_create(const Quality *quality) {
    static const Layout layout = {.divisor = 1,
                                  .stride = sizeof(Quad),
                                  .attributes = {{4, GL_FLOAT, offsetof(Quad, box)},
                                                 {3, GL_FLOAT, offsetof(Quad, atlas)},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(Quad, color)}}};
    TextPass *pass = NEW(TextPass, 1);
    if (!pass) {
        return NULL;
    }
    pass->program = shader_build("text.vert", "text.frag", "", quality);
    if (!pass->program) {
        free(pass);
        return NULL;
    }
    pass->font = file_read(KEEL_FONT, NULL);
    if (!pass->font) {
        log_warning("no text will be drawn: %s. On Debian, install fonts-dejavu-core", keel_last_error());
    }
    glGenTextures(1, &pass->atlas);
    glGenBuffers(1, &pass->buffer);
    glGenVertexArrays(1, &pass->array);
    glBindVertexArray(pass->array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    layout_apply(&layout, 0);
    return pass;
}

void text_pass_destroy(TextPass *pass) {
    if (!pass) {
        return;
    }
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    glDeleteTextures(1, &pass->atlas);
    free(pass->quads.items);
    free(pass->font);
    free(pass);
}

// Glyphs are rasterised at the size they are shown, so that they stay sharp on any display.
static bool make_atlas(TextPass *pass, int line_height) {
    int side = 16 * line_height;
    uint8_t *pixels = allocate((size_t)side, (size_t)side);
    stbtt_pack_context packer;
    if (!pixels || !stbtt_PackBegin(&packer, pixels, side, side, 0, 1, NULL)) {
        free(pixels);
        return FAIL("there is not enough memory for the font");
    }
    const unsigned char *font = (const unsigned char *)pass->font;
    float size = 0.74f * (float)line_height;
    stbtt_PackFontRange(&packer, font, 0, size, FIRST_LATIN, LATIN_COUNT, pass->glyphs);
    stbtt_PackFontRange(&packer, font, 0, size, FIRST_DASH, DASH_COUNT, pass->glyphs + LATIN_COUNT);
    stbtt_PackEnd(&packer);
    glBindTexture(GL_TEXTURE_2D, pass->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    free(pixels);
    pass->line_height = line_height;
    return true;
}

bool text_begin(TextPass *pass, int line_height) {
    pass->quads.count = 0;
    pass->has_failed = false;
    return !pass->font || pass->line_height == line_height || make_atlas(pass, line_height);
}

// Takes one character from the text. NULL at the end of the line.
static const stbtt_packedchar *next_glyph(const TextPass *pass, const char **text) {
    const unsigned char *bytes = (const unsigned char *)*text;
    if (*bytes == 0 || *bytes == '\n') {
        return NULL;
    }
    uint32_t code = *bytes++;
    if (code >= 0xc0) {
        code &= code >= 0xe0 ? 0x0f : 0x1f;
        while ((*bytes & 0xc0) == 0x80) {
            code = code << 6 | (*bytes++ & 0x3fU);
        }
    }
    *text = (const char *)bytes;
    if (code - FIRST_DASH < DASH_COUNT) {
        return &pass->glyphs[LATIN_COUNT + code - FIRST_DASH];
    }
    return &pass->glyphs[(code - FIRST_LATIN < LATIN_COUNT ? code : '?') - FIRST_LATIN];
}

float text_width(const TextPass *pass, const char *text) {
    float width = 0;
    for (const stbtt_packedchar *glyph; (glyph = next_glyph(pass, &text));) {
        width += roundf(glyph->xadvance);
    }
    return width;
}

static void add_quad(TextPass *pass, Quad quad, uint32_t color) {
    for (int i = 0; i < 4; i++) {
        quad.color[i] = (uint8_t)(color >> (24 - 8 * i));
    }
    pass->has_failed |= !ARRAY_PUSH(pass->quads, quad);
}

void text_add(TextPass *pass, float left, float top, const char *text, uint32_t color) {
    float x = roundf(left);
    float baseline = roundf(top + 0.72f * (float)pass->line_height);
    for (const stbtt_packedchar *glyph; (glyph = next_glyph(pass, &text));) {
        Quad quad = {.box = {x + glyph->xoff, baseline + glyph->yoff, (float)(glyph->x1 - glyph->x0),
                             (float)(glyph->y1 - glyph->y0)},
                     .atlas = {glyph->x0, glyph->y0}};
        add_quad(pass, quad, color);
        x += roundf(glyph->xadvance);
    }
}

void text_add_panel(TextPass *pass, float left, float top, float width, float height, uint32_t color) {
    Quad quad = {.box = {roundf(left), roundf(top), roundf(width), roundf(height)},
                 .atlas = {0, 0, 0.35f * (float)pass->line_height}};
    add_quad(pass, quad, color);
}

bool text_draw(TextPass *pass, CanvasSize size) {
    if (pass->font && pass->quads.count) {
        glUseProgram(pass->program);
        glUniform2f(glGetUniformLocation(pass->program, "canvas"), (float)size.width, (float)size.height);
        glBindTexture(GL_TEXTURE_2D, pass->atlas);
        glBindVertexArray(pass->array);
        glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
        glBufferData(GL_ARRAY_BUFFER, pass->quads.count * (GLsizeiptr)sizeof(Quad), pass->quads.items, GL_STREAM_DRAW);
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)pass->quads.count);
        glDisable(GL_BLEND);
    }
    return !pass->has_failed;
}
