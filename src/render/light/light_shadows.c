#include "render/light/light_shadows.h"

// These match shaders/light/shadow.glsl. What is nearer to a light than NEAR, such as its own bulb, casts no shadow.
static const float NEAR = 0.15f; // m
static const float BORDER = 3;   // texels round a face, so that a filter never reaches the next

vec3s light_shadow_axis(const SnapshotLight *light) {
    return light->type == KEEL_LIGHT_SPOT ? vec3_from_keel(light->direction) : (vec3s){{0, 0, 1}};
}

// The cone stays a little inside the face, so that the normal offset does not leave it.
float light_shadow_zoom(const SnapshotLight *light) {
    bool is_narrow = light->type == KEEL_LIGHT_SPOT && light->outer_angle < GLM_PI_4f;
    return is_narrow ? glm_clamp(0.95f / tanf(light->outer_angle), 1, 50) : 1;
}

static bool shines_through(const SnapshotLight *light, int face) {
    if (light->type != KEEL_LIGHT_SPOT || face == 4) {
        return true;
    }
    return light->outer_angle > (face == 5 ? 2.1f : 0.75f);
}

static bool camera_sees(const View *view, vec3s apex, vec3s right, vec3s up, vec3s ahead, float range) {
    for (int i = 0; i < 6; i++) {
        vec3s normal = glms_vec3(view->planes[VIEWER_CAMERA][i]);
        float furthest =
            glms_vec3_dot(normal, ahead) + fabsf(glms_vec3_dot(normal, right)) + fabsf(glms_vec3_dot(normal, up));
        if (glms_vec3_dot(normal, apex) + view->planes[VIEWER_CAMERA][i].w + range * glm_clamp_zo(furthest) < 0) {
            return false;
        }
    }
    return true;
}

void light_shadows_add(ShadowAtlas *atlas, View *view, const SnapshotLight *light, uint32_t row) {
    vec3s position = vec3_from_keel(light->position), z = light_shadow_axis(light);
    vec3s x = glms_vec3_normalize(fabsf(z.y) < 0.9f ? (vec3s){{z.z, 0, -z.x}} : (vec3s){{0, -z.z, z.y}});
    const vec3s axes[3] = {x, glms_vec3_cross(z, x), z};
    float zoom = light_shadow_zoom(light), scale = zoom * (1 - 2 * BORDER / (float)atlas->tile_side);
    // With no far plane, depth is 1 - NEAR / distance whatever the range.
    mat4s projection = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, -1, -1}, {0, 0, -2 * NEAR, 0}}};
    for (int face = 0; face < CUBE_FACES; face++) {
        int major = face / 2;
        vec3s ahead = glms_vec3_scale(axes[major], face & 1 ? -1 : 1), up = axes[(major + 2) % 3];
        if (shines_through(light, face) && camera_sees(view, position, glms_vec3_divs(axes[(major + 1) % 3], scale),
                                                       glms_vec3_divs(up, scale), ahead, light->range)) {
            Viewer viewer = view_add_viewer(view, glms_mat4_mul(projection, glms_look(position, ahead, up)));
            view->planes[viewer][GLM_FAR] =
                glms_vec4(glms_vec3_negate(ahead), glms_vec3_dot(ahead, position) + light->range);
            atlas->viewers[row * CUBE_FACES + face] = viewer;
        }
    }
}
