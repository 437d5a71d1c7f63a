// Compiles and links GLSL programs, and sets their uniforms.
#include "gfx/gfx_internal.h"

enum { LOG_SIZE = 2048 };

bool gfx_program_add_stage(GfxProgram *program, GfxStage stage, const char *source) {
    program->id = program->id ? program->id : glCreateProgram();
    GLuint shader = glCreateShader(stage == GFX_VERTEX_STAGE ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[LOG_SIZE] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program->id, shader);
    glDeleteShader(shader);
    return compiled || FAIL("the graphics driver cannot compile it: %s", log);
}

bool gfx_program_link(GfxProgram program) {
    glLinkProgram(program.id);
    GLint linked = 0;
    char log[LOG_SIZE] = "";
    glGetProgramiv(program.id, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program.id, sizeof log, NULL, log);
    return linked || FAIL("the graphics driver cannot link it: %s", log);
}

void gfx_program_destroy(GfxProgram program) {
    glDeleteProgram(program.id);
}

void gfx_program_bind_block(GfxProgram program, const char *name, int binding) {
    GLuint block = glGetUniformBlockIndex(program.id, name);
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(program.id, block, (GLuint)binding);
    }
}

void gfx_use_program(GfxProgram program) {
    glUseProgram(program.id);
}

int gfx_uniform(GfxProgram program, const char *name) {
    return glGetUniformLocation(program.id, name);
}

void gfx_set_int(int uniform, int value) {
    glUniform1i(uniform, value);
}

void gfx_set_vectors(int uniform, const float *values, int count) {
    glUniform4fv(uniform, count, values);
}

void gfx_set_floats(int uniform, const float *values, int count) {
    const PFNGLUNIFORM1FVPROC set_vector[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    if (count == 16) {
        glUniformMatrix4fv(uniform, 1, GL_FALSE, values);
    } else {
        set_vector[count - 1](uniform, 1, values);
    }
}
