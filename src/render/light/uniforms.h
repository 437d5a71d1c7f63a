// What the shaders are told of a frame's light.
#pragma once

#include "base/vector.h"

// The block in shaders/light/uniforms.glsl, which explains the fields.
typedef struct LightingUniforms {
    vec4s sun, sky, ground, horizon, zenith, fog, sprite_ambient, picture_rotation;
    vec4s cascade_scale, cascade_offsets[3];
    vec4s cluster_grid, cluster_depth;
    float exposure, fog_density, sky_reflection, light_shadow_step;
} LightingUniforms;
