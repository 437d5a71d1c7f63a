#include "gfx/shader.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "io/file.h"
#include "platform/platform.h"

#include <stdio.h>

extern const EmbeddedFile render_shaders[];

// For the caller to free.
static char *source_of(const char *name, const Quality *quality) {
    char *edited = quality->shader_folder ? text_format("%s/%s", quality->shader_folder, name) : NULL;
    char path[128];
    snprintf(path, sizeof path, "shaders/%s", name);
    const EmbeddedFile *file = embedded_find(render_shaders, path);
    char *source = edited && platform_is_file(edited) ? file_read(edited, NULL)
                                                      : text_copy(file ? file->data : "#error there is no such file\n");
    free(edited);
    return source;
}

// Drivers place an error by a source's number and line.
static bool compile_stage(GLuint program, GLenum stage, const char *name, const char *header, char *const sources[3]) {
    const char *parts[] = {header, "#line 1 1\n", sources[0], "\n#line 1 2\n", sources[1], "\n#line 1 0\n", sources[2]};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || FAIL("shaders/%s (source 0; 1 is frame.glsl and 2 is lighting.glsl): the graphics driver cannot "
                            "compile it: %s",
                            name, log);
}

static bool attach_stage(GLuint program, GLenum stage, const char *name, const char *defines, const Quality *quality) {
    char header[256];
    snprintf(header, sizeof header, "#version 330 core\n#define SHADOW_TAPS %d\n%s\n", quality->shadow_taps, defines);
    char *sources[] = {source_of("frame.glsl", quality),
                       stage == GL_FRAGMENT_SHADER ? source_of("lighting.glsl", quality) : text_copy(""),
                       source_of(name, quality)};
    bool ok = sources[0] && sources[1] && sources[2] && compile_stage(program, stage, name, header, sources);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        free(sources[i]);
    }
    return ok;
}

static bool link_program(GLuint program, const char *name) {
    glLinkProgram(program);
    GLint linked = 0;
    char log[2048] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || FAIL("shaders/%s: the graphics driver cannot link it: %s", name, log);
}

GLuint shader_build(const char *vertex, const char *fragment, const char *defines, const Quality *quality) {
    GLuint program = glCreateProgram();
    if (!attach_stage(program, GL_VERTEX_SHADER, vertex, defines, quality) ||
        !attach_stage(program, GL_FRAGMENT_SHADER, fragment, defines, quality) || !link_program(program, fragment)) {
        glDeleteProgram(program);
        return 0;
    }
    GLuint block = glGetUniformBlockIndex(program, "Frame");
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, block, FRAME_BINDING);
    }
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "image"), UNIT_IMAGE);
    glUniform1i(glGetUniformLocation(program, "shadow_map"), UNIT_SHADOW_MAP);
    glUniform1i(glGetUniformLocation(program, "noise"), UNIT_NOISE);
    glUniform1i(glGetUniformLocation(program, "bindings"), UNIT_BINDINGS);
    return program;
}

void layout_apply(const Layout *layout, size_t first) {
    for (GLuint i = 0; i < COUNT_OF(layout->attributes) && layout->attributes[i].size; i++) {
        const Attribute *attribute = &layout->attributes[i];
        GLuint location = layout->first_location + i;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, attribute->size, attribute->type, attribute->type == GL_UNSIGNED_BYTE,
                              layout->stride, buffer_offset(first * (size_t)layout->stride + attribute->offset));
        glVertexAttribDivisor(location, layout->divisor);
    }
}
