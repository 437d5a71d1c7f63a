// Textures. Unit 0 is the active one between calls.
#include "gfx/gfx_internal.h"

static const struct {
    GLint internal;
    GLenum channels, type;
} FORMATS[] = {[GFX_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
               [GFX_SRGB8_ALPHA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
               [GFX_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
               [GFX_DEPTH24] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
               [GFX_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
               [GFX_RGBA16] = {GL_RGBA16, GL_RGBA, GL_FLOAT},
               [GFX_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
               [GFX_RGB16F] = {GL_RGB16F, GL_RGB, GL_FLOAT},
               [GFX_RG32F] = {GL_RG32F, GL_RG, GL_FLOAT}};

GLenum gfx_internal_format(GfxFormat format) {
    return (GLenum)FORMATS[format].internal;
}

static void count_upload(GfxFormat format, int width, int height, const void *pixels) {
    GLenum channels = FORMATS[format].channels;
    uint64_t values = (uint64_t)width * (uint64_t)height * (channels == GL_RGBA ? 4 : channels == GL_RGB ? 3 : 1);
    gfx_context.counts.uploaded_bytes += pixels ? values * (FORMATS[format].type == GL_UNSIGNED_BYTE ? 1 : 4) : 0;
}

GfxTexture gfx_texture_create(GfxTextureDef def) {
    count_upload(def.format, def.width, def.height, def.pixels);
    GfxTexture texture = {0};
    glGenTextures(1, &texture.id);
    gfx_texture_set_filter(texture, def.filter);
    glTexImage2D(GL_TEXTURE_2D, 0, FORMATS[def.format].internal, def.width, def.height, 0, FORMATS[def.format].channels,
                 FORMATS[def.format].type, def.pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, def.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, def.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, def.is_shadow_map ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, def.mipmaps);
    if (def.mipmaps) {
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

void gfx_texture_write(GfxTexture texture, GfxFormat format, int x, int y, int width, int height, const void *pixels) {
    count_upload(format, width, height, pixels);
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, FORMATS[format].channels, FORMATS[format].type, pixels);
}

void gfx_texture_write_level(GfxTexture texture, GfxFormat format, int level, int width, int height,
                             const void *pixels) {
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, width, height, FORMATS[format].channels, FORMATS[format].type, pixels);
}

void gfx_texture_set_filter(GfxTexture texture, GfxFilter filter) {
    static const GLint filters[] = {[GFX_NEAREST] = GL_NEAREST,
                                    [GFX_LINEAR] = GL_LINEAR,
                                    [GFX_LINEAR_NEAREST_MIPMAP] = GL_LINEAR_MIPMAP_NEAREST,
                                    [GFX_TRILINEAR] = GL_LINEAR_MIPMAP_LINEAR};
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filters[filter]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter == GFX_NEAREST ? GL_NEAREST : GL_LINEAR);
}

void gfx_texture_set_sampling(GfxTexture texture, GfxSampling sampling) {
    static const GLint wraps[] = {
        [GFX_REPEAT] = GL_REPEAT, [GFX_CLAMP] = GL_CLAMP_TO_EDGE, [GFX_MIRROR] = GL_MIRRORED_REPEAT};
    static const GLint filters[2][2] = {{GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR},
                                        {GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
    glBindTexture(GL_TEXTURE_2D, texture.id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[sampling.wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[sampling.wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filters[sampling.minifies_nearest][sampling.blends_mipmaps]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampling.magnifies_nearest ? GL_NEAREST : GL_LINEAR);
}

void gfx_texture_destroy(GfxTexture texture) {
    glDeleteTextures(1, &texture.id);
}

static void switch_unit(int from, int to) {
    if (from != to) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)to);
    }
}

void gfx_bind_texture(int unit, GfxTexture texture) {
    switch_unit(0, unit);
    glBindTexture(GL_TEXTURE_2D, texture.id);
    switch_unit(unit, 0);
}

static void bind_buffer_texture(int unit, GfxTexture *texture, GfxBuffer buffer, GLenum format) {
    if (!texture->id) {
        glGenTextures(1, &texture->id);
    }
    switch_unit(0, unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture->id);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer.id);
    switch_unit(unit, 0);
}

void gfx_bind_buffer_texture(int unit, GfxTexture *texture, GfxBuffer buffer) {
    bind_buffer_texture(unit, texture, buffer, GL_RGBA32F);
}

void gfx_bind_word_texture(int unit, GfxTexture *texture, GfxBuffer buffer) {
    bind_buffer_texture(unit, texture, buffer, GL_R32UI);
}
