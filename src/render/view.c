#include "render/view.h"

// Over the shoulder of a camera that looks along +z, as it does at first.
vec3s view_sun_direction(void) {
    return glms_vec3_normalize((vec3s){{0.5f, 0.76f, -0.42f}});
}

static vec3s sun_for(const Camera *camera) {
    return camera->is_side ? glms_vec3_normalize((vec3s){{-0.38f, 0.72f, 0.58f}}) : view_sun_direction();
}

// Grows in steps as the camera pulls back. A size that changed smoothly would make every shadow's edge crawl.
static float shadow_radius(const Camera *camera, const Quality *quality) {
    float share = camera->is_side ? 2.47f * tanf(camera->field_of_view / 2) : 1.3f;
    float steps = ceilf(2 * log2f(fmaxf(share * camera->distance / quality->shadow_radius, 1)));
    return quality->shadow_radius * exp2f(steps / 2);
}

// The map lies mostly ahead of the focus, and moves by whole texels so that still shadows stay still.
static mat4s sun_to_clip(const Camera *camera, float reach, float texel) {
    vec3s ahead = vec3_from_keel(camera_move(camera, &(Controls){.forward = 1}));
    float lead = camera->is_side ? 0 : fmaxf(0.75f * reach - camera->distance, 0) * cosf(camera->pitch);
    mat4s to_sun = glms_look(glms_vec3_zero(), glms_vec3_negate(sun_for(camera)), (vec3s){{0, 1, 0}});
    vec3s center = glms_mat4_mulv3(to_sun, glms_vec3_muladds(ahead, lead, vec3_from_keel(camera->focus)), 1);
    float x = roundf(center.x / texel) * texel;
    float y = roundf(center.y / texel) * texel;
    float depth = 4 * reach + 100;
    mat4s projection = glms_ortho(x - reach, x + reach, y - reach, y + reach, -center.z - depth, -center.z + depth);
    return glms_mat4_mul(projection, to_sun);
}

View view_make(const Camera *camera, CanvasSize size, const Quality *quality, double time) {
    vec3s eye = vec3_from_keel(camera_eye(camera));
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s right = vec3_from_keel(camera_right(camera));
    vec3s up = glms_vec3_cross(right, ahead);
    float aspect = (float)size.width / (float)size.height;
    float slope = tanf(camera->field_of_view / 2);
    float haze_distance = 170 + 6 * camera->distance;
    float near = 0.05f + (camera->is_side ? 0.4f : 0.015f) * glms_vec3_distance(eye, vec3_from_keel(camera->focus));
    if (camera->arm.clearance > 0) {
        // Even its corners are inside the ball that was swept.
        near = fminf(near, camera->arm.clearance / sqrtf(1 + slope * slope * (1 + aspect * aspect)));
    }
    float far = 8 * haze_distance;
    mat4s projection = glms_perspective(camera->field_of_view, aspect, near, far);
    float reach = shadow_radius(camera, quality);
    float texel = 2 * reach / (float)quality->shadow_size;

    View view = {.pixels_per_radian = (float)size.height / (2 * slope),
                 .focus_distance = camera->arm.clearance > 0 ? camera->arm.length : camera->distance};
    view.uniforms = (FrameUniforms){
        .to_clip = {glms_mat4_mul(projection, glms_look(eye, ahead, up)), sun_to_clip(camera, reach, texel)},
        .eye = glms_vec4(eye, 1),
        .sun = glms_vec4(sun_for(camera), 0),
        .ray_right = glms_vec4(glms_vec3_scale(right, slope * aspect), 0),
        .ray_up = glms_vec4(glms_vec3_scale(up, slope), 0),
        .ray_ahead = glms_vec4(ahead, 0),
        .shadow_texel = texel,
        .shadow_step = 1 / (float)quality->shadow_size,
        .haze_density = camera->is_side ? 0 : 1 / haze_distance,
        .near = near,
        .far = far,
        .time = (float)fmod(time, 200 * M_PI),
        .resolution = {{(float)size.width, (float)size.height}},
    };
    for (int viewer = 0; viewer < VIEWER_COUNT; viewer++) {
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
