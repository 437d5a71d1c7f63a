#include "cli/view/object.h"

#include "asset/model/pose.h"
#include "asset/rig/rig.h"
#include "render/view.h"

#include <string.h>

// The camera looks along +z, and a glTF model faces +z. This turns its front to the camera, and shows a side.
static const float HEADING = 3.6F;
static const float SHOWN_DIAGONAL = 3; // m
static const float LIFT = 0.002F;      // m above the floor, in case the model is flat

// Clips are sampled this often for their bounds, within a limit on the vertices that are posed for that.
enum { SAMPLES_PER_CLIP = 8, MOST_SAMPLED_VERTICES = 4 << 20 };

bool model_is_object(const Model *model) {
    bool is_object = model->mesh_count > 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        is_object &= !model->meshes[i].is_skinned;
    }
    HumanMap map;
    is_object = is_object && !(human_find(model, &(HumanHints){0}, &map) && map.is_humanoid);
    Rig rig;
    if (is_object && model->clip_count && rig_detect(model, &rig)) {
        is_object = rig.leg_count == 0;
        rig_free(&rig);
    }
    return is_object;
}

void object_view_pose(ObjectView *object, int32_t clip, float time) {
    const Model *model = object->model;
    model_sample(model, clip, time, object->locals);
    model_sample_morphs(model, clip, time, object->morph_weights);
    model_compose(model, object->locals, object->worlds);
    for (uint32_t i = 0; i < model->node_count; i++) {
        object->worlds[i] = affine_multiply(&object->placement, &object->worlds[i]);
    }
}

static Bounds bounds_at(ObjectView *object, int32_t clip, float time) {
    Bounds box = {0};
    object_view_pose(object, clip, time);
    model_morphed_bounds(object->model, object->worlds, object->morph_weights, NULL, box.low.raw, box.high.raw);
    return box;
}

static void place(ObjectView *object) {
    const Model *model = object->model;
    Transform upright = TRANSFORM_IDENTITY;
    memcpy(upright.rotation, model->upright, sizeof upright.rotation);
    object->placement = affine_from_transform(&upright);
    Bounds box = bounds_at(object, -1, 0);
    object->size = glms_vec3_sub(box.high, box.low);
    uint64_t vertex_count = 1;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        vertex_count += model->meshes[i].vertex_count;
        object->triangle_count += model->meshes[i].index_count / 3;
    }
    uint64_t samples = MIN((uint64_t)model->clip_count * SAMPLES_PER_CLIP, MOST_SAMPLED_VERTICES / vertex_count);
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t clip = i / SAMPLES_PER_CLIP;
        float time = model->clips[clip].duration * (float)(i % SAMPLES_PER_CLIP) / (SAMPLES_PER_CLIP - 1);
        box = bounds_join(box, bounds_at(object, (int32_t)clip, time));
    }
    float scale = SHOWN_DIAGONAL / glms_vec3_distance(box.low, box.high);
    scale = isnormal(scale) ? scale : 1;
    object->shown_size = glms_vec3_scale(glms_vec3_sub(box.high, box.low), scale);
    vec3s center = glms_vec3_center(box.low, box.high);
    Transform shown = {{0, LIFT, 0}, {0, sinf(HEADING / 2), 0, cosf(HEADING / 2)}, {scale, scale, scale}};
    Affine centering = {{{1, 0, 0, -center.x}, {0, 1, 0, -box.low.y}, {0, 0, 1, -center.z}}};
    Affine turning = affine_from_transform(&shown), centered = affine_multiply(&centering, &object->placement);
    object->placement = affine_multiply(&turning, &centered);
}

// Neutral grey, with three soft lamps for metals to reflect. They are above and behind the camera's first view.
static void paint_studio(ObjectView *object) {
    const struct {
        vec3s direction;
        float radius, brightness; // radians; times white
    } lamps[] = {
        {view_sun_direction(), 0.4F, 2.5F}, {{{-0.8F, 0.36F, -0.48F}}, 0.35F, 2}, {{{0, 0.8F, 0.6F}}, 0.3F, 2}};
    for (int row = 0; row < STUDIO_HEIGHT; row++) {
        for (int column = 0; column < STUDIO_WIDTH; column++) {
            float down = GLM_PIf * ((float)row + 0.5F) / STUDIO_HEIGHT;
            float around = 2 * GLM_PIf * (((float)column + 0.5F) / STUDIO_WIDTH - 0.5F);
            vec3s ray = {{sinf(down) * sinf(around), cosf(down), -sinf(down) * cosf(around)}};
            float light = glm_lerp(0.2F, 0.5F, glm_smoothstep(-0.1F, 0.6F, ray.y));
            for (size_t i = 0; i < COUNT_OF(lamps); i++) {
                float out = glms_vec3_angle(ray, lamps[i].direction) / lamps[i].radius;
                light += lamps[i].brightness * (1 - glm_smoothstep(0.8F, 1.2F, out));
            }
            glm_vec3_fill(object->studio_pixels[row][column], light);
        }
    }
    object->studio = (SkyPicture){1, STUDIO_WIDTH, STUDIO_HEIGHT, object->studio_pixels[0][0]};
}

// Only a figure is morphed as it is drawn, and only a prop's meshes are instanced.
static bool is_figure(const Model *model) {
    return model->morph_count && model->clip_count;
}

ObjectView *object_view_create(Model *model) {
    static uint64_t serial;
    ObjectView *object = !is_figure(model) || model_separate_copies(model) ? NEW(ObjectView, 1) : NULL;
    if (!object || !(object->locals = NEW(Transform, model->node_count)) ||
        !(object->worlds = NEW(Affine, model->node_count)) ||
        !(object->morph_weights = NEW(float, model->morph_count)) || !(object->hidden = NEW(bool, model->mesh_count)) ||
        !(object->tints = NEW(uint32_t, model->mesh_count))) {
        object_view_destroy(object);
        return NULL;
    }
    object->model = model;
    memset(object->tints, UINT8_MAX, model->mesh_count * sizeof *object->tints);
    serial++;
    object->variant =
        (ModelVariant){serial, model, serial, object->worlds, object->hidden, object->tints, .shader_material = -1};
    glm_vec3_fill(object->variant.low, -SHOWN_DIAGONAL);
    glm_vec3_fill(object->variant.high, SHOWN_DIAGONAL);
    object->prop =
        (SnapshotProp){&object->variant, .transform = AFFINE_IDENTITY, .tint = UINT32_MAX, .casts_shadows = true};
    object->figure = (SnapshotCharacter){.model = model,
                                         .model_serial = serial,
                                         .morph_count = model->morph_count,
                                         .morph_weights = object->morph_weights};
    place(object);
    paint_studio(object);
    return object;
}

void object_view_destroy(ObjectView *object) {
    if (!object) {
        return;
    }
    free(object->locals);
    free(object->worlds);
    free(object->morph_weights);
    free(object->hidden);
    free(object->tints);
    free(object);
}

void object_view_add(const ObjectView *object, Snapshot *snapshot) {
    snapshot->character_count = is_figure(object->model);
    snapshot->characters = &object->figure;
    snapshot->bone_count = object->model->node_count;
    snapshot->bones = object->worlds;
    snapshot->prop_count = !is_figure(object->model);
    snapshot->props = &object->prop;
    snapshot->sky = (SnapshotSky){KEEL_SKY_DEFAULTS, &object->studio};
    snapshot->sky.settings.sun_color = 0xffffffff;
    snapshot->sky.settings.sun_intensity = 0.55F;
    snapshot->sky.settings.bloom = 0;
}
