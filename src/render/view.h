// A frame's viewers, which are the camera and one for each shadow map: their matrices, and frustum culling.
//
// A pass of solids has a `prepare`, which runs once a frame. It culls with view_mask, and reports all that casts a
// shadow to view_note_caster. Its `draw` is then called for the camera, and for each other viewer whose map is stale.
// For those it writes only depth, through `shadow_to_clip` of frame.glsl.
#pragma once

#include "base/vector.h"
#include "camera/camera.h"
#include "render/quality.h"

// The camera, the sun's cascades, then a view for each spot light with shadows and six for each point light.
// Ambient occlusion has the last.
typedef uint32_t Viewer;
enum { VIEWER_CAMERA, VIEWER_SUN, MAX_VIEWERS = 64 };
// A bit for each viewer.
typedef uint64_t ViewerMask;
static const ViewerMask SHADOW_VIEWERS = ~(ViewerMask)1;

// The block in shaders/frame.glsl, which explains the fields.
typedef struct FrameUniforms {
    mat4s to_clip[VIEWER_SUN + 1];
    vec4s eye, sun;
    vec4s ray_right, ray_up, ray_ahead, lens;
    float shadow_texel, shadow_step, haze_density, near;
    float far, time;
    vec2s resolution;
} FrameUniforms;

// The still casters of a shadow map can be kept apart, so that only the moving ones are redrawn over them.
typedef enum CasterLayer { LAYER_BOTH, LAYER_STILL, LAYER_MOVING } CasterLayer;

typedef struct CasterHashes {
    uint64_t still, moving;
} CasterHashes;

typedef struct View {
    FrameUniforms uniforms;
    uint32_t viewer_count;
    Viewer first_light_viewer; // the first after the sun's
    mat4s to_clip[MAX_VIEWERS];
    vec4s planes[MAX_VIEWERS][6];
    CasterHashes *caster_hashes; // optional: for each viewer, of what it sees
    CasterLayer layer;           // what passes draw for now
    float pixels_per_radian;
    float focus_distance;   // m
    float subject_distance; // m: the same, unless a placed camera looks at a far point
} View;

// Its only viewer is the camera.
View view_make(const Camera *camera, CanvasSize size, double time);
Viewer view_add_viewer(View *view, mat4s to_clip);
// Frustum test of a bounding sphere.
bool view_sees(const View *view, Viewer viewer, vec3s center, float radius);
// The viewers that may see a sphere.
ViewerMask view_mask(const View *view, vec3s center, float radius);
// The same for an AABB, of those in `among`.
ViewerMask view_mask_box(const View *view, ViewerMask among, Bounds box);
// A shadow map is redrawn only when its set of keys changes, so a key must change with its caster's pose, mesh and
// cut-out. One key may stand for many casters, such as a batch of still ones. Their order does not matter.
void view_note_caster(const View *view, ViewerMask mask, uint64_t key);
// The same for what is drawn in LAYER_STILL.
void view_note_still_caster(const View *view, ViewerMask mask, uint64_t key);
// For levels of detail: how many pixels a metre covers at a point, in a perspective or an orthographic view.
float view_pixels_per_metre(const View *view, vec3s point);
// The unit vector towards the sun, unless the sky gives one, in any but a side view.
vec3s view_sun_direction(void);
