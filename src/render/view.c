#include "render/view.h"

// Behind and to one side of a camera that looks along +z, which is its initial direction.
vec3s view_sun_direction(void) {
    return glms_vec3_normalize((vec3s){{0.5f, 0.76f, -0.42f}});
}

static vec3s sun_for(const Camera *camera) {
    return camera->is_side ? glms_vec3_normalize((vec3s){{-0.38f, 0.72f, 0.58f}}) : view_sun_direction();
}

// Half the shadow map's side, in m. It grows in steps as the camera pulls back: a smooth change would make shadows'
// edges crawl.
static float shadow_radius(const Camera *camera, const Quality *quality) {
    float extent = camera->is_side ? 2.47f * tanf(camera->field_of_view / 2) : 1.3f;
    float steps = ceilf(2 * log2f(fmaxf(extent * camera->distance / quality->shadow_radius, 1)));
    return quality->shadow_radius * exp2f(steps / 2);
}

// The shadow map lies mostly ahead of the focus. It is snapped to whole texels, so that static shadows do not shimmer.
static mat4s sun_to_clip(const Camera *camera, float radius, float texel) {
    vec3s ahead = vec3_from_keel(camera_move(camera, &(Controls){.forward = 1}));
    float lead = camera->is_side ? 0 : fmaxf(0.75f * radius - camera->distance, 0) * cosf(camera->pitch);
    mat4s to_sun = glms_look(glms_vec3_zero(), glms_vec3_negate(sun_for(camera)), (vec3s){{0, 1, 0}});
    vec3s center = glms_mat4_mulv3(to_sun, glms_vec3_muladds(ahead, lead, vec3_from_keel(camera->focus)), 1);
    float x = roundf(center.x / texel) * texel;
    float y = roundf(center.y / texel) * texel;
    float depth = 4 * radius + 100;
    mat4s projection = glms_ortho(x - radius, x + radius, y - radius, y + radius, -center.z - depth, -center.z + depth);
    return glms_mat4_mul(projection, to_sun);
}

View view_make(const Camera *camera, CanvasSize size, const Quality *quality, double time) {
    vec3s eye = vec3_from_keel(camera_eye(camera));
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s right = vec3_from_keel(camera_right(camera));
    vec3s up = glms_vec3_cross(right, ahead);
    float aspect = (float)size.width / (float)size.height;
    float tan_half_fov = tanf(camera->field_of_view / 2);
    float haze_distance = 170 + 6 * camera->distance;
    float near = 0.05f + (camera->is_side ? 0.4f : 0.015f) * glms_vec3_distance(eye, vec3_from_keel(camera->focus));
    if (camera->arm.clearance > 0) {
        // Keeps the near plane's corners inside the sphere that the spring arm swept.
        near = fminf(near, camera->arm.clearance / sqrtf(1 + tan_half_fov * tan_half_fov * (1 + aspect * aspect)));
    }
    float far = 8 * haze_distance;
    mat4s projection = glms_perspective(camera->field_of_view, aspect, near, far);
    float radius = shadow_radius(camera, quality);
    float texel = 2 * radius / (float)quality->shadow_size;

    View view = {.viewer_count = VIEWER_SUN + 1,
                 .pixels_per_radian = (float)size.height / (2 * tan_half_fov),
                 .focus_distance = camera->arm.clearance > 0 ? camera->arm.length : camera->distance};
    view.uniforms = (FrameUniforms){
        .to_clip = {glms_mat4_mul(projection, glms_look(eye, ahead, up)), sun_to_clip(camera, radius, texel)},
        .eye = glms_vec4(eye, 1),
        .sun = glms_vec4(sun_for(camera), 0),
        .ray_right = glms_vec4(glms_vec3_scale(right, tan_half_fov * aspect), 0),
        .ray_up = glms_vec4(glms_vec3_scale(up, tan_half_fov), 0),
        .ray_ahead = glms_vec4(ahead, 0),
        .shadow_texel = texel,
        .shadow_step = 1 / (float)quality->shadow_size,
        .haze_density = camera->is_side ? 0 : 1 / haze_distance,
        .near = near,
        .far = far,
        .time = (float)fmod(time, 200 * M_PI),
        .resolution = {{(float)size.width, (float)size.height}},
    };
    for (Viewer viewer = 0; viewer < view.viewer_count; viewer++) {
        glms_frustum_planes(view.uniforms.to_clip[viewer], view.planes[viewer]);
    }
    return view;
}

bool view_sees(const View *view, Viewer viewer, vec3s center, float radius) {
    for (int i = 0; i < 6; i++) {
        vec4s plane = view->planes[viewer][i];
        if (!(glms_vec3_dot(glms_vec3(plane), center) + plane.w >= -radius)) {
            return false;
        }
    }
    return true;
}

ViewerMask view_mask(const View *view, vec3s center, float radius) {
    ViewerMask mask = 0;
    for (Viewer viewer = 0; viewer < view->viewer_count; viewer++) {
        mask |= (ViewerMask)view_sees(view, viewer, center, radius) << viewer;
    }
    return mask;
}

// Tests the corner that lies furthest inside each plane.
static bool sees_box(const vec4s planes[6], Bounds box) {
    for (int i = 0; i < 6; i++) {
        vec4s plane = planes[i];
        vec3s corner = {{plane.x > 0 ? box.high.x : box.low.x, plane.y > 0 ? box.high.y : box.low.y,
                         plane.z > 0 ? box.high.z : box.low.z}};
        if (!(glms_vec3_dot(glms_vec3(plane), corner) + plane.w >= 0)) {
            return false;
        }
    }
    return true;
}

ViewerMask view_mask_box(const View *view, ViewerMask among, Bounds box) {
    ViewerMask mask = 0;
    for (Viewer viewer = 0; viewer < view->viewer_count; viewer++) {
        mask |= (ViewerMask)((among >> viewer & 1) && sees_box(view->planes[viewer], box)) << viewer;
    }
    return mask;
}

void view_note_caster(const View *view, ViewerMask mask, uint64_t key) {
    // The keys are summed, so they are mixed first, or two opposite changes would cancel.
    key = (key + 1) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ key >> 32) * UINT64_C(0xd6e8feb86659fd93);
    key ^= key >> 32;
    for (Viewer viewer = VIEWER_SUN; view->caster_hashes && viewer < view->viewer_count; viewer++) {
        view->caster_hashes[viewer] += mask >> viewer & 1 ? key : 0;
    }
}

float view_pixels_per_metre(const View *view, vec3s point) {
    return view->pixels_per_radian / fmaxf(glms_vec3_distance(point, glms_vec3(view->uniforms.eye)), 1e-6f);
}
