// Render targets: framebuffer objects, clears and blits.
#include "gfx/gfx_internal.h"

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, const GfxTarget *target, int samples) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

bool gfx_target_begin(GfxTarget *target, GfxTextureDef def, int samples) {
    if (target->width == def.width && target->height == def.height && target->format == def.format) {
        gfx_bind_target(target);
        return true;
    }
    gfx_target_destroy(target);
    *target = (GfxTarget){.width = def.width, .height = def.height, .format = def.format};
    bool is_depth = def.format == GFX_DEPTH24 || def.format == GFX_DEPTH32F;
    GLenum format = gfx_internal_format(def.format);
    if (samples > 0 && !is_depth) {
        glGenFramebuffers(1, &target->resolved_framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->resolved_framebuffer);
        target->resolved_color = attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, target, 0);
    }
    glGenFramebuffers(1, &target->framebuffer);
    gfx_bind_target(target);
    GLenum attachment = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    if (samples > 0 && !is_depth) {
        target->color = attach_renderbuffer(attachment, format, target, samples);
    } else {
        target->texture = gfx_texture_create(def);
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target->texture.id, 0);
    }
    if (is_depth) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    } else if (samples != GFX_NO_DEPTH) {
        target->depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, target, samples);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        gfx_target_destroy(target);
        return FAIL("the graphics driver cannot make a picture of %dx%d pixels. Try a smaller one", def.width,
                    def.height);
    }
    return true;
}

void gfx_target_destroy(GfxTarget *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteFramebuffers(1, &target->resolved_framebuffer);
    glDeleteRenderbuffers(1, &target->resolved_color);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    gfx_texture_destroy(target->texture);
    *target = (GfxTarget){0};
}

void gfx_bind_target(const GfxTarget *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void gfx_set_viewport(int x, int y, int width, int height) {
    glViewport(x, y, width, height);
}

void gfx_clear_depth(void) {
    glDepthMask(gfx_context.state.writes_depth = true); // the mask applies to clears too
    glClear(GL_DEPTH_BUFFER_BIT);
}

void gfx_clear_depth_rect(int x, int y, int width, int height) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    gfx_clear_depth();
    glDisable(GL_SCISSOR_TEST);
}

void gfx_clear_color(GfxColor color) {
    glClearColor((float)color.r / 255, (float)color.g / 255, (float)color.b / 255, (float)color.a / 255);
    glClear(GL_COLOR_BUFFER_BIT);
}

void gfx_clear_rect(int x, int y, int width, int height, GfxColor color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, MAX(width, 0), MAX(height, 0));
    gfx_clear_color(color);
    glDisable(GL_SCISSOR_TEST);
}

void gfx_copy_depth_rect(const GfxTarget *source, int x, int y, int width, int height) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBlitFramebuffer(x, y, x + width, y + height, x, y, x + width, y + height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

// OpenGL resolves samples only into a buffer of the same size and format, and a window's format is the driver's choice.
static void read_resolved(const GfxTarget *source) {
    GLint destination = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &destination);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, source->resolved_framebuffer);
    glBlitFramebuffer(0, 0, source->width, source->height, 0, 0, source->width, source->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)destination);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->resolved_framebuffer);
}

void gfx_blit(const GfxTarget *source, GfxAspect aspect, int width, int height) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    if (aspect == GFX_COLOR && source->resolved_framebuffer) {
        read_resolved(source);
    }
    glBlitFramebuffer(0, 0, source->width, source->height, 0, 0, width, height,
                      aspect == GFX_DEPTH ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      source->width == width && source->height == height ? GL_NEAREST : GL_LINEAR);
}
