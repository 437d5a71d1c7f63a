#include "render/view.h"

// Behind and to one side of a camera that looks along +z, which is its initial direction.
vec3s view_sun_direction(void) {
    return glms_vec3_normalize((vec3s){{0.5f, 0.76f, -0.42f}});
}

static float near_plane(const Camera *camera, vec3s eye, vec4s lens) {
    if (camera->near_plane > 0) {
        return camera->near_plane;
    }
    if (camera->orthographic > 0) {
        return 0.01f;
    }
    float near = 0.05f + (camera->is_side ? 0.4f : 0.015f) * glms_vec3_distance(eye, vec3_from_keel(camera->focus));
    // A placed camera may look at a far point from close to a wall. A side view's near plane is left far out.
    near = camera->is_placed && !camera->is_side ? fminf(near, 0.1f + 0.002f * camera->distance) : near;
    // Keeps the near plane's corners inside the sphere that the spring arm swept.
    float clear = camera->arm.clearance / sqrtf(1 + lens.z * lens.z + lens.w * lens.w);
    return camera->arm.clearance > 0 ? fminf(near, clear) : near;
}

View view_make(const Camera *camera, CanvasSize size, double time) {
    vec3s eye = vec3_from_keel(camera_eye(camera));
    vec3s ahead = vec3_from_keel(camera_direction(camera));
    vec3s right = vec3_from_keel(camera_right(camera));
    vec3s up = glms_vec3_cross(right, ahead);
    float aspect = (float)size.width / (float)size.height;
    float tan_half_fov = tanf(camera->field_of_view / 2), half_height = camera->orthographic / 2;
    bool is_orthographic = half_height > 0;
    // With no perspective, stepping back changes nothing but that the ground in front is no longer cut off.
    float retreat = is_orthographic && !camera->is_placed && camera->near_plane == 0 ? 6 * half_height : 0;
    eye = glms_vec3_muladds(ahead, -retreat, eye);
    vec4s lens = is_orthographic ? (vec4s){{half_height * aspect, half_height, 0, 0}}
                                 : (vec4s){{0, 0, tan_half_fov * aspect, tan_half_fov}};
    float haze_distance = 170 + 6 * camera->distance;
    float near = near_plane(camera, eye, lens),
          far = camera->far_plane > 0 ? camera->far_plane : 8 * haze_distance + 2 * retreat;
    near = camera->near_plane > 0 ? near : fminf(near, far / 2);
    far = far > near ? far : 1000 * near;
    mat4s projection = is_orthographic ? glms_ortho(-lens.x, lens.x, -lens.y, lens.y, near, far)
                                       : glms_perspective(camera->field_of_view, aspect, near, far);

    View view = {.pixels_per_radian = (float)size.height / (2 * tan_half_fov),
                 .focus_distance = retreat + (camera->arm.clearance > 0 ? camera->arm.length : camera->distance)};
    view.subject_distance =
        camera->is_placed && !is_orthographic ? fminf(view.focus_distance, 12) : view.focus_distance;
    view.uniforms = (FrameUniforms){
        .to_clip = {glms_mat4_mul(projection, glms_look(eye, ahead, up))},
        .eye = glms_vec4(eye, 1),
        .sun = glms_vec4(view_sun_direction(), 0),
        .ray_right = glms_vec4(glms_vec3_scale(right, tan_half_fov * aspect), 0),
        .ray_up = glms_vec4(glms_vec3_scale(up, tan_half_fov), 0),
        .ray_ahead = glms_vec4(ahead, 0),
        .lens = lens,
        .haze_density = camera->is_side || is_orthographic ? 0 : 1 / haze_distance,
        .near = near,
        .far = far,
        .time = (float)fmod(time, 200 * M_PI),
        .resolution = {{(float)size.width, (float)size.height}},
    };
    view_add_viewer(&view, view.uniforms.to_clip[VIEWER_CAMERA]);
    view.first_light_viewer = view.viewer_count;
    return view;
}

Viewer view_add_viewer(View *view, mat4s to_clip) {
    view->to_clip[view->viewer_count] = to_clip;
    glms_frustum_planes(to_clip, view->planes[view->viewer_count]);
    return view->viewer_count++;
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

static void note(const View *view, ViewerMask mask, uint64_t key, bool is_still) {
    // The keys are summed, so they are mixed first, or two opposite changes would cancel.
    key = (key + 1) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ key >> 32) * UINT64_C(0xd6e8feb86659fd93);
    key ^= key >> 32;
    for (Viewer viewer = VIEWER_SUN; view->caster_hashes && viewer < view->viewer_count; viewer++) {
        CasterHashes *hashes = &view->caster_hashes[viewer];
        *(is_still ? &hashes->still : &hashes->moving) += mask >> viewer & 1 ? key : 0;
    }
}

void view_note_caster(const View *view, ViewerMask mask, uint64_t key) {
    note(view, mask, key, false);
}

void view_note_still_caster(const View *view, ViewerMask mask, uint64_t key) {
    note(view, mask, key, true);
}

float view_pixels_per_metre(const View *view, vec3s point) {
    const FrameUniforms *frame = &view->uniforms;
    float half_height = frame->lens.y + frame->lens.w * glms_vec3_distance(point, glms_vec3(frame->eye));
    return frame->resolution.y / fmaxf(2 * half_height, 1e-6f);
}
