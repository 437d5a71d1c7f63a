#include "render/line_pass.h"

#include "base/memory.h"
#include "gfx/shader.h"

static const float HIDDEN_OPACITY = 0.16f;

typedef struct Line {
    vec3s from, to;
    float width;
    uint8_t color[4];
} Line;

struct LinePass {
    GLuint program, array, buffer;
    ARRAY(Line) lines[2]; // by whether they are on top
    bool has_failed;
};

LinePass *line_pass_create(const Quality *quality) {
    LinePass *pass = NEW(LinePass, 1);
    if (!pass) {
        return NULL;
    }
    glGenVertexArrays(1, &pass->array);
    glGenBuffers(1, &pass->buffer);
    pass->program = shader_build("line.vert", "line.frag", "", quality);
    if (!pass->program) {
        line_pass_destroy(pass);
        return NULL;
    }
    return pass;
}

void line_pass_destroy(LinePass *pass) {
    if (pass) {
        glDeleteProgram(pass->program);
        glDeleteVertexArrays(1, &pass->array);
        glDeleteBuffers(1, &pass->buffer);
        free(pass->lines[0].items);
        free(pass->lines[1].items);
        free(pass);
    }
}

void line_add(LinePass *pass, Pen pen, vec3s from, vec3s to) {
    uint32_t color = pen.color;
    Line line = {
        from, to, pen.width, {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
    pass->has_failed |= !ARRAY_PUSH(pass->lines[pen.is_on_top], line);
}

static void draw(const LinePass *pass, uint32_t count, GLenum depth_test, float opacity) {
    glDepthFunc(depth_test);
    glUniform1f(glGetUniformLocation(pass->program, "opacity"), opacity);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

bool line_pass_draw(LinePass *pass) {
    static const Layout layout = {.divisor = 1,
                                  .stride = sizeof(Line),
                                  .attributes = {{3, GL_FLOAT, offsetof(Line, from)},
                                                 {4, GL_FLOAT, offsetof(Line, to)},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(Line, color)}}};
    glUseProgram(pass->program);
    glBindVertexArray(pass->array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->buffer);
    glEnable(GL_DEPTH_TEST);
    for (int is_on_top = 0; is_on_top < 2; is_on_top++) {
        uint32_t count = pass->lines[is_on_top].count;
        glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof(Line), pass->lines[is_on_top].items, GL_STREAM_DRAW);
        layout_apply(&layout, 0);
        if (!is_on_top) {
            draw(pass, count, GL_GREATER, HIDDEN_OPACITY);
        }
        draw(pass, count, is_on_top ? GL_ALWAYS : GL_LEQUAL, 1);
        pass->lines[is_on_top].count = 0;
    }
    bool ok = !pass->has_failed;
    pass->has_failed = false;
    return ok;
}
