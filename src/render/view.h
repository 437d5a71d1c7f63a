// A frame's two views, the camera's and the sun's: their matrices, and frustum culling.
#pragma once

#include "base/vector.h"
#include "camera/camera.h"
#include "render/quality.h"

typedef enum Viewer { VIEWER_CAMERA, VIEWER_SUN, VIEWER_COUNT } Viewer;

// The block in shaders/frame.glsl, which explains the fields.
typedef struct FrameUniforms {
    mat4s to_clip[VIEWER_COUNT];
    vec4s eye, sun;
    vec4s ray_right, ray_up, ray_ahead;
    float shadow_texel, shadow_step, haze_density, near;
    float far, time;
    vec2s resolution;
} FrameUniforms;

typedef struct View {
    FrameUniforms uniforms;
    vec4s planes[VIEWER_COUNT][6];
    float pixels_per_radian;
    float focus_distance; // m
} View;

View view_make(const Camera *camera, CanvasSize size, const Quality *quality, double time);
// Frustum test of a bounding sphere.
bool view_sees(const View *view, Viewer viewer, vec3s center, float radius);
// The unit vector towards the sun, in any but a side view.
vec3s view_sun_direction(void);
