#include "render/light/cascades.h"

// The least depths at which the first and the last cascades end, in m.
static const float FIRST_END = 7, LAST_END = 110;
// A cascade's depth, as a multiple of its width. Casters nearer the sun than that are clamped to its near plane.
static const float CASCADE_DEPTH = 3;
// A longer lens than this sees slices too thin for cascades to fit them.
static const float LEAST_TAN_HALF_FOV = 0.15f;

// A cube in the sun's frame.
typedef struct SunBox {
    vec3s center;
    float radius, depth; // half of its side, and half of its depth
} SunBox;

// Sizes change in steps, since a smooth change would make shadows' edges crawl.
static float stepped(float size, float least, float steps_per_octave) {
    return least * exp2f(ceilf(steps_per_octave * log2f(fmaxf(size / least, 1))) / steps_per_octave);
}

static float snapped(float value, float step) {
    return roundf(value / step) * step;
}

static SunBox snapped_box(mat4s to_sun, vec3s center, float radius, float depth, int texels) {
    vec3s at = glms_mat4_mulv3(to_sun, center, 1);
    float texel = 2 * radius / (float)texels;
    return (SunBox){{{snapped(at.x, texel), snapped(at.y, texel), snapped(at.z, radius / 4)}}, radius, depth};
}

static Viewer add_box(View *view, mat4s to_sun, SunBox box) {
    vec3s at = box.center;
    mat4s projection = glms_ortho(at.x - box.radius, at.x + box.radius, at.y - box.radius, at.y + box.radius,
                                  -at.z - box.depth, -at.z + box.depth);
    return view_add_viewer(view, glms_mat4_mul(projection, to_sun));
}

// It lies mostly ahead of the focus, and covers more as the camera pulls back.
static SunBox single_box(const View *view, const Camera *camera, const Quality *quality, mat4s to_sun) {
    float extent = (camera->is_side ? 2.47f * tanf(camera->field_of_view / 2) : 1.3f) * camera->distance;
    if (camera->orthographic > 0) {
        vec2s half = {{view->uniforms.lens.x, view->uniforms.lens.y}};
        // The ground that a tilted view sees is longer than the picture is high.
        half.y /= camera->is_side ? 1 : fmaxf(fabsf(view->uniforms.ray_ahead.y), 0.4f);
        extent = 1.15f * glms_vec2_norm(half);
    }
    float radius = stepped(extent, quality->shadow_radius, 2);
    vec3s ahead = vec3_from_keel(camera_move(camera, &(Controls){.forward = 1}));
    bool is_centred = camera->is_side || camera->orthographic > 0;
    float lead = is_centred ? 0 : fmaxf(0.75f * radius - camera->distance, 0) * cosf(camera->pitch);
    vec3s center = glms_vec3_muladds(ahead, lead, vec3_from_keel(camera->focus));
    return snapped_box(to_sun, center, radius, 4 * radius + 100, quality->shadow_size);
}

// Round the least sphere that holds the view between two depths.
static SunBox slice_box(const View *view, mat4s to_sun, float near, float far, int texels) {
    const FrameUniforms *frame = &view->uniforms;
    // Beyond a very wide view's middle, the larger cascades take over.
    float spread = fminf(frame->lens.z * frame->lens.z + frame->lens.w * frame->lens.w, 2);
    float middle = fminf((near + far) * (1 + spread) / 2, far);
    float radius = stepped(sqrtf((far - middle) * (far - middle) + far * far * spread), 1, 4);
    // A smaller cascade covers the eye, so this one can lie further out than that.
    vec3s center = glms_vec3_muladds(glms_vec3(frame->ray_ahead), near > 0 ? middle : fminf(middle, 0.8f * radius),
                                     glms_vec3(frame->eye));
    return snapped_box(to_sun, center, radius, CASCADE_DEPTH * radius, texels);
}

static SunBox add_cascades(View *view, const Camera *camera, mat4s to_sun, int texels, LightingUniforms *uniforms) {
    // A placed camera's focus may be any point along its view, so things may be much nearer.
    float first_end = camera->is_placed ? FIRST_END : stepped(0.7f * camera->distance, FIRST_END, 2);
    float last_end = stepped(2.5f * camera->distance, LAST_END, 2), near = 0;
    SunBox first = {0};
    for (int i = 0; i < CASCADE_COUNT; i++) {
        float far = first_end * powf(last_end / first_end, (float)i / (CASCADE_COUNT - 1));
        SunBox box = slice_box(view, to_sun, near, far, texels);
        first = i ? first : box;
        near = far;
        Viewer viewer = add_box(view, to_sun, box);
        view->planes[viewer][GLM_NEAR] = (vec4s){{0, 0, 0, 1}};
        float scale = first.radius / box.radius;
        vec3s shift = glms_vec3_div(glms_vec3_sub(first.center, box.center),
                                    (vec3s){{2 * box.radius, 2 * box.radius, -2 * box.depth}});
        uniforms->cascade_scale.raw[i] = scale;
        for (int axis = 0; axis < 3; axis++) {
            uniforms->cascade_offsets[axis].raw[i] = 0.5f - 0.5f * scale + shift.raw[axis];
        }
    }
    return first;
}

uint32_t cascades_add(View *view, const Camera *camera, const Quality *quality, LightingUniforms *uniforms) {
    FrameUniforms *frame = &view->uniforms;
    vec3s sun = glms_vec3(frame->sun), up = fabsf(sun.y) < 0.999f ? (vec3s){{0, 1, 0}} : (vec3s){{0, 0, 1}};
    mat4s to_sun = glms_look(glms_vec3_zero(), glms_vec3_negate(sun), up);
    bool is_cascaded = quality->has_cascades && !camera->is_side && frame->lens.w > LEAST_TAN_HALF_FOV;
    int texels = is_cascaded ? quality->shadow_size / 2 : quality->shadow_size;
    SunBox first =
        is_cascaded ? add_cascades(view, camera, to_sun, texels, uniforms) : single_box(view, camera, quality, to_sun);
    if (!is_cascaded) {
        add_box(view, to_sun, first);
    }
    frame->to_clip[VIEWER_SUN] = view->to_clip[VIEWER_SUN];
    frame->shadow_texel = 2 * first.radius / (float)texels;
    frame->shadow_step = 1 / (float)quality->shadow_size;
    return is_cascaded ? CASCADE_COUNT : 1;
}
