// The shadow maps of point and spot lights: a row of an atlas for each light, with the six faces of a cube.
#pragma once

#include "render/light/shadow_atlas.h"

enum { CUBE_FACES = 6, MAX_SHADOWED_LIGHTS = MAX_SHADOW_TILES / CUBE_FACES };

// The +z of a light's cube, and how much that face is magnified so that a narrow cone fills it.
vec3s light_shadow_axis(const SnapshotLight *light);
float light_shadow_zoom(const SnapshotLight *light);
// Adds a viewer for each face that the light shines through and the camera may see.
void light_shadows_add(ShadowAtlas *atlas, View *view, const SnapshotLight *light, uint32_t row);
