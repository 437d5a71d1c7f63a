// What the files that implement gfx.h share.
#pragma once

#include "base/memory.h"
#include "gfx/gfx.h"

#include <glad/gl.h>

// What is known of the current OpenGL context. gfx_load resets it.
typedef struct GfxContext {
    GfxState state;
    GfxLimits limits;
    GLuint empty_vertex_array; // the core profile needs one bound even for a draw with no mesh
} GfxContext;

extern GfxContext gfx_context;
