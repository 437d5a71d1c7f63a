// The depth of the world as the sun sees it.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

typedef struct ShadowMap {
    GLuint framebuffer, texture;
    int size;
} ShadowMap;

bool shadow_map_create(ShadowMap *map, int size);
void shadow_map_destroy(ShadowMap *map);
// Draw whatever casts a shadow between these two. Afterwards every program can sample the map.
void shadow_map_begin(const ShadowMap *map);
void shadow_map_end(const ShadowMap *map);
