#include "render/shadow_map.h"

#include "base/error.h"
#include "gfx/shader.h"

static void bind_for_sampling(GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW_MAP);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_IMAGE);
}

bool shadow_map_create(ShadowMap *map, int size) {
    map->size = size;
    glGenTextures(1, &map->texture);
    glBindTexture(GL_TEXTURE_2D, map->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, size, size, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    glGenFramebuffers(1, &map->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           FAIL("the graphics driver cannot make a shadow map of %dx%d. Try KEEL_QUALITY=low", size, size);
}

void shadow_map_destroy(ShadowMap *map) {
    glDeleteFramebuffers(1, &map->framebuffer);
    glDeleteTextures(1, &map->texture);
}

void shadow_map_begin(const ShadowMap *map) {
    bind_for_sampling(0);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->size, map->size);
    glClear(GL_DEPTH_BUFFER_BIT);
    // Enough for one bilinear tap on any slope. Receivers move along their normals to cover a wider filter.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 8);
}

void shadow_map_end(const ShadowMap *map) {
    glDisable(GL_POLYGON_OFFSET_FILL);
    bind_for_sampling(map->texture);
}
