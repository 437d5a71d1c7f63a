// Loads OpenGL, and tracks its render state.
#include "gfx/gfx_internal.h"

GfxContext gfx_context;

bool gfx_load(GfxFunction (*find)(const char *name)) {
    if (gladLoadGL(find) < GLAD_MAKE_VERSION(3, 3)) {
        return FAIL("the graphics driver lacks OpenGL 3.3. Update it, or install Mesa (libgl1-mesa-dri on Debian)");
    }
    gfx_context = (GfxContext){.state.writes_depth = true}; // OpenGL's initial state
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gfx_context.limits.texture_side);
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &gfx_context.limits.buffer_texels);
    glGenVertexArrays(1, &gfx_context.shared_array);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

bool gfx_check_error(void) {
    GLenum error = glGetError();
    return error == GL_NO_ERROR || FAIL("the graphics driver could not draw the frame (OpenGL error 0x%04x%s)", error,
                                        error == GL_OUT_OF_MEMORY ? ": out of memory" : "");
}

void gfx_finish(void) {
    glFinish();
}

GfxLimits gfx_limits(void) {
    return gfx_context.limits;
}

GfxCounts gfx_counts(void) {
    return gfx_context.counts;
}

// Enables the capability unless the mode is 0. True if the caller must then set the mode.
static bool change_mode(GLenum capability, unsigned old_mode, unsigned mode) {
    if (!old_mode != !mode) {
        (mode ? glEnable : glDisable)(capability);
    }
    return mode && mode != old_mode;
}

void gfx_set_state(GfxState state) {
    static const struct {
        GLenum source, target, source_alpha, target_alpha;
    } blends[] = {[GFX_BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
                  [GFX_BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                  [GFX_BLEND_CONSTANT_ALPHA] = {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_ZERO, GL_ONE},
                  [GFX_BLEND_CONSTANT_TINT] = {GL_CONSTANT_COLOR, GL_ZERO, GL_CONSTANT_COLOR, GL_ZERO},
                  [GFX_BLEND_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE}};
    const GfxState old = gfx_context.state;
    gfx_context.state = state;
    if (change_mode(GL_DEPTH_TEST, old.depth_test, state.depth_test)) {
        glDepthFunc(state.depth_test == GFX_DEPTH_GREATER ? GL_GREATER : GL_LEQUAL);
    }
    if (state.writes_depth != old.writes_depth) {
        glDepthMask(state.writes_depth);
    }
    change_mode(GL_DEPTH_CLAMP, old.clamps_depth, state.clamps_depth);
    if (state.slope_bias != old.slope_bias || state.depth_bias != old.depth_bias) {
        (state.slope_bias != 0 || state.depth_bias != 0 ? glEnable : glDisable)(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(state.slope_bias, state.depth_bias);
    }
    if (change_mode(GL_CULL_FACE, old.cull, state.cull)) {
        glCullFace(state.cull == GFX_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
    if (state.is_mirrored != old.is_mirrored) {
        glFrontFace(state.is_mirrored ? GL_CW : GL_CCW);
    }
    if (change_mode(GL_BLEND, old.blend, state.blend)) {
        glBlendFuncSeparate(blends[state.blend].source, blends[state.blend].target, blends[state.blend].source_alpha,
                            blends[state.blend].target_alpha);
    }
    if (state.blend == GFX_BLEND_CONSTANT_ALPHA || state.blend == GFX_BLEND_CONSTANT_TINT) {
        glBlendColor(state.blend_color.r, state.blend_color.g, state.blend_color.b, state.blend_color.a);
    }
}
