// Programs built from the embedded files of shaders/, and the vertex layouts that feed them.
#pragma once

#include "gfx/quality.h"

#include <glad/gl.h>
#include <stddef.h>

// Where every program finds the frame's uniform block and the samplers of these names.
enum { FRAME_BINDING = 0 };
enum { UNIT_IMAGE, UNIT_SHADOW_MAP, UNIT_BINDINGS, UNIT_NOISE };

// Both stages start with frame.glsl, and the fragment stage with lighting.glsl too. `defines` is GLSL. 0 on failure.
GLuint shader_build(const char *vertex, const char *fragment, const char *defines, const Quality *quality);

typedef struct Attribute {
    GLint size;
    GLenum type; // bytes arrive as fractions, and shorts as whole numbers
    size_t offset;
} Attribute;

typedef struct Layout {
    GLuint first_location;
    GLuint divisor; // 1 for instances
    GLsizei stride;
    Attribute attributes[7]; // a size of 0 ends them
} Layout;

// Points the bound vertex array at the bound buffer, from item `first` on.
void layout_apply(const Layout *layout, size_t first);

// OpenGL takes offsets into buffers as pointers.
static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): as above
}
