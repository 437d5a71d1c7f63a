// What the files that implement gfx.h share.
#pragma once

#include "base/memory.h"
#include "gfx/gfx.h"

#include <glad/gl.h>

// What is known of the current OpenGL context. gfx_load resets it.
typedef struct GfxContext {
    GfxState state;
    GfxLimits limits;
    GfxCounts counts;
    GLuint bound_buffer;                         // to GL_ARRAY_BUFFER
    GLuint shared_array, shared_attribute_count; // the vertex array of draws with no mesh, and its enabled attributes
} GfxContext;

extern GfxContext gfx_context;

GLenum gfx_internal_format(GfxFormat format);
