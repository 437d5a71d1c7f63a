// Works out the sun, the ambient light and the fog from a sky's settings.
#pragma once

#include "render/light/uniforms.h"
#include "render/view.h"

// Fills the sky's part of the uniforms, and returns the features that it needs.
uint32_t sky_describe(const SnapshotSky *sky, LightingUniforms *uniforms);
// The unit vector towards the sun.
vec3s sky_sun_direction(const SnapshotSky *sky, const Camera *camera);
