#include "render/sprite/sprite_view.h"

#define FLAT_DEPTH 1000.0f // m either side of z = 0
#define UNBOUNDED 1e9f

SpriteView sprite_view_make(mat4s to_clip, float center_x, float center_y) {
    return (SpriteView){to_clip, {{1, 0, 0}},  {{0, 1, 0}}, {center_x, center_y}, SPRITE_FILTER_PAGE,
                        false,   SPRITES_UNLIT};
}

SpriteView sprite_view_pixel_exact(float center_x, float center_y, float pixels_per_metre, int width, int height) {
    float left = roundf(center_x * pixels_per_metre - 0.5f * (float)width);
    float bottom = roundf(center_y * pixels_per_metre - 0.5f * (float)height);
    mat4s projection = glms_ortho(left, left + (float)width, bottom, bottom + (float)height, -FLAT_DEPTH, FLAT_DEPTH);
    return sprite_view_make(glms_scale(projection, (vec3s){{pixels_per_metre, pixels_per_metre, 1}}),
                            (left + 0.5f * (float)width) / pixels_per_metre,
                            (bottom + 0.5f * (float)height) / pixels_per_metre);
}

// The line in the plane at `z` that projects onto one side of the picture, as a * x + b * y + c = 0.
static vec3s side_line(const mat4s *to_clip, int axis, float side, float z) {
    float terms[4];
    for (int i = 0; i < 4; i++) {
        terms[i] = to_clip->raw[i][axis] - side * to_clip->raw[i][3];
    }
    return (vec3s){{terms[0], terms[1], terms[2] * z + terms[3]}};
}

SpriteRect sprite_view_rect(const SpriteView *view, float z) {
    SpriteRect rect = {UNBOUNDED, UNBOUNDED, -UNBOUNDED, -UNBOUNDED};
    for (int corner = 0; corner < 4; corner++) {
        vec3s intersection = glms_vec3_cross(side_line(&view->to_clip, 0, corner & 1 ? 1 : -1, z),
                                             side_line(&view->to_clip, 1, corner & 2 ? 1 : -1, z));
        float x = intersection.x / intersection.z, y = intersection.y / intersection.z;
        if (!isfinite(x + y) || glms_mat4_mulv(view->to_clip, (vec4s){{x, y, z, 1}}).w <= 0) {
            return (SpriteRect){-UNBOUNDED, -UNBOUNDED, UNBOUNDED, UNBOUNDED};
        }
        rect = (SpriteRect){fminf(rect.left, x), fminf(rect.bottom, y), fmaxf(rect.right, x), fmaxf(rect.top, y)};
    }
    return rect;
}
