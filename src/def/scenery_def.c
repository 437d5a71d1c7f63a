#include "def/scenery_def.h"

#include "base/error.h"
#include "base/vector.h"
#include "def/range.h"

static bool flag_check(const char *field, uint32_t flag) {
    return flag <= 1 || FAIL("%s: must be 0 or 1, not %u", field, flag);
}

// The range is named in degrees too, since files give those.
static bool angle_check(const char *field, float angle, float low, float high) {
    const float slack = 1e-6F;
    return (angle >= low - slack && angle <= high + slack) ||
           FAIL("%s: must be from %.4g to %.4g degrees, not %.4g degrees (%g radians)", field, glm_deg(low),
                glm_deg(high), glm_deg(angle), angle);
}

static bool direction_check(const char *field, keel_vec3 direction) {
    return vector_check(field, direction) &&
           (glms_vec3_norm(vec3_from_keel(direction)) > 1e-6F || FAIL("%s: must not be zero", field));
}

static bool parent_check(const keel_parent *parent) {
    return (!parent->body.id || !parent->figure.id || FAIL("parent: it may be a body or a figure, but not both")) &&
           (!parent->bone || parent->figure.id || FAIL("bone: only a character or a figure has bones"));
}

bool prop_transform_check(const keel_prop_def *def) {
    vec3s size = glms_vec3_abs(vec3_from_keel(def->scale));
    return vector_check("position", def->position) && rotation_check("rotation", def->rotation) &&
           vector_check("scale", def->scale) &&
           (glms_vec3_min(size) >= 1 / LARGEST_VALUE || FAIL("scale: must not be 0 along any axis"));
}

bool prop_def_check(const keel_prop_def *def) {
    bool ok = (def->model || FAIL("model: a prop needs one")) && parent_check(&def->parent) &&
              prop_transform_check(def) && flag_check("visible", def->visible) && flag_check("shadows", def->shadows) &&
              flag_check("lights", def->lights) && flag_check("worn", def->worn) &&
              flag_check("light_shadows", def->light_shadows) &&
              range_check("light_scale", def->light_scale, 0, LARGEST_VALUE) &&
              (!def->worn || def->parent.body.id || FAIL("worn: only a body can wear a prop")) &&
              (!def->shader_material || def->shader || FAIL("shader_material: there is no shader for it"));
    for (int i = 0; ok && i < KEEL_SHADER_PARAMETERS; i++) {
        ok = isfinite(def->parameters[i]) || FAIL("parameters: number %d is not finite", i);
    }
    return ok;
}

bool attachment_def_check(const keel_attachment_def *def) {
    return ((def->name && def->name[0]) || FAIL("name: an attachment needs one")) &&
           (!def->model || !def->body.id || FAIL("model: a body that is taken up keeps its own")) &&
           vector_check("offset", def->offset) &&
           prop_transform_check(&(keel_prop_def){.rotation = def->rotation, .scale = def->scale}) &&
           vector_check("forward", def->forward) && flag_check("two_handed", def->two_handed) &&
           vector_check("grip", def->grip) && range_check("mass", def->mass, 1e-3F, LARGEST_VALUE) &&
           range_check("blend_time", def->blend_time, 0, 100);
}

bool light_def_check(const keel_light_def *def) {
    return ((unsigned)def->type <= KEEL_LIGHT_SPOT || FAIL("type: %d is not a type of light", (int)def->type)) &&
           parent_check(&def->parent) && vector_check("position", def->position) &&
           direction_check("direction", def->direction) && range_check("intensity", def->intensity, 0, 1e9F) &&
           range_check("range", def->range, 0, LARGEST_VALUE) &&
           angle_check("outer_angle", def->outer_angle, glm_rad(0.1F), GLM_PI_2f) &&
           angle_check("inner_angle", def->inner_angle, 0, def->outer_angle) &&
           range_check("flicker", def->flicker, 0, 1) && flag_check("shadows", def->shadows);
}

bool sky_check(const keel_sky *sky) {
    return range_check("picture_intensity", sky->picture_intensity, 0, LARGEST_VALUE) &&
           range_check("picture_rotation", sky->picture_rotation, -LARGEST_VALUE, LARGEST_VALUE) &&
           vector_check("sun_direction", sky->sun_direction) &&
           range_check("sun_intensity", sky->sun_intensity, 0, LARGEST_VALUE) &&
           range_check("ambient_intensity", sky->ambient_intensity, 0, LARGEST_VALUE) &&
           range_check("fog_density", sky->fog_density, -1, 100) &&
           range_check("exposure", sky->exposure, 1 / LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("bloom", sky->bloom, -1, 1) && range_check("ambient_occlusion", sky->ambient_occlusion, 0, 1);
}

bool camera_check(const keel_camera *camera) {
    float distance = glms_vec3_distance(vec3_from_keel(camera->position), vec3_from_keel(camera->look_at));
    return flag_check("placed", camera->placed) && parent_check(&camera->parent) &&
           vector_check("position", camera->position) && vector_check("look_at", camera->look_at) &&
           (!camera->placed || distance >= 1e-4F || FAIL("look_at: must not be the camera's own position")) &&
           direction_check("up", camera->up) &&
           (camera->fov == 0 || angle_check("fov", camera->fov, glm_rad(1), glm_rad(170))) &&
           (camera->orthographic == 0 || range_check("orthographic", camera->orthographic, 1e-3F, LARGEST_VALUE)) &&
           (camera->near_plane == 0 || range_check("near_plane", camera->near_plane, 1e-4F, LARGEST_VALUE)) &&
           (camera->far_plane == 0 ||
            range_check("far_plane", camera->far_plane, 1.01F * fmaxf(camera->near_plane, 0.1F), 10 * LARGEST_VALUE));
}
