#include "render/text/text_pass.h"

#include "base/memory.h"
#include "gfx/shader.h"
#include "render/text/glyphs.h"

#include <math.h>
#include <string.h>

typedef struct Quad {
    float box[4];   // left, top, width, height
    float atlas[3]; // a glyph's top left texel; then a panel's corner radius, which is 0 for a glyph
    uint8_t color[4];
} Quad;

struct TextPass {
    Glyphs *glyphs; // NULL with no font
    Face face;
    GLuint program, array, buffer;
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
    pass->glyphs = glyphs_create();
    if (!pass->glyphs) {
        log_warning("no text will be drawn: %s. On Debian, install fonts-dejavu-core", keel_last_error());
    }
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
    free(pass->quads.items);
    glyphs_destroy(pass->glyphs);
    free(pass);
}

bool text_begin(TextPass *pass, int line_height) {
    pass->quads.count = 0;
    pass->has_failed = false;
    text_set_face(pass, line_height, false);
    if (pass->glyphs) {
        glyphs_tidy(pass->glyphs);
    }
    return true;
}

void text_set_face(TextPass *pass, int line_height, bool is_bold) {
    pass->face = (Face){(uint16_t)MIN(MAX(line_height, 1), TALLEST_LINE), is_bold};
}

// Takes one character from the text. False at the end of the line.
static bool next_glyph(const TextPass *pass, const char **text, Glyph *glyph) {
    const unsigned char *bytes = (const unsigned char *)*text;
    if (*bytes == 0 || *bytes == '\n' || !pass->glyphs) {
        return false;
    }
    uint32_t code = *bytes++;
    if (code >= 0xc0) {
        code &= code >= 0xf0 ? 0x07 : code >= 0xe0 ? 0x0f : 0x1f;
        while ((*bytes & 0xc0) == 0x80) {
            code = code << 6 | (*bytes++ & 0x3fU);
        }
    }
    *text = (const char *)bytes;
    *glyph = glyphs_get(pass->glyphs, pass->face, code);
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

static void add_quad(TextPass *pass, Quad quad, uint32_t color) {
    for (int i = 0; i < 4; i++) {
        quad.color[i] = (uint8_t)(color >> (24 - 8 * i));
    }
    pass->has_failed |= !ARRAY_PUSH(pass->quads, quad);
}

void text_add(TextPass *pass, float left, float top, const char *text, uint32_t color) {
    float x = roundf(left);
    float baseline = roundf(top + 0.72f * (float)pass->face.line_height);
    for (Glyph glyph; next_glyph(pass, &text, &glyph); x += glyph.advance) {
        Quad quad = {.box = {x + glyph.left, baseline + glyph.top, glyph.width, glyph.height},
                     .atlas = {glyph.atlas_x, glyph.atlas_y}};
        add_quad(pass, quad, color);
    }
}

void text_add_panel(TextPass *pass, float left, float top, float width, float height, uint32_t color) {
    Quad quad = {.box = {roundf(left), roundf(top), roundf(width), roundf(height)},
                 .atlas = {0, 0, fmaxf(fminf(0.35f * (float)pass->face.line_height, fminf(width, height) / 2), 0.5f)}};
    add_quad(pass, quad, color);
}

bool text_draw(TextPass *pass, CanvasSize size) {
    if (pass->glyphs && pass->quads.count) {
        glUseProgram(pass->program);
        glUniform2f(glGetUniformLocation(pass->program, "canvas"), (float)size.width, (float)size.height);
        glyphs_bind(pass->glyphs);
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
