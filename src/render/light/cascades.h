// The sun's shadow maps: four cascades along the view, or one map about the camera's focus.
#pragma once

#include "render/light/uniforms.h"
#include "render/view.h"

enum { CASCADE_COUNT = 4 }; // two by two, in one texture

// Adds a viewer for each map, and fills the uniforms that find them. The view must have its sun, and only the camera
// as a viewer. Each map's size ignores where the camera looks, and it moves by whole texels, so shadows do not shimmer.
// Returns the number of maps.
uint32_t cascades_add(View *view, const Camera *camera, const Quality *quality, LightingUniforms *uniforms);
