// Validates a model, so that the code which uses it need not check indices or numbers.
#include "asset/model/track.h"

#include <math.h>

#define FINITE(array) all_finite(array, COUNT_OF(array))

// Larger numbers overflow once a few of them are multiplied.
static const float LARGEST_NUMBER = 1e12F;

static bool all_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) <= LARGEST_NUMBER)) {
            return FAIL("it holds %g, which is not a usable number", numbers[i]);
        }
    }
    return true;
}

static bool in_range(const char *what, int64_t index, int64_t lowest, int64_t count) {
    return (index >= lowest && index < count) || FAIL("its %s, %lld, is out of range", what, (long long)index);
}

static bool vertex_check(const Model *model, const ModelVertex *vertex) {
    bool ok = FINITE(vertex->position) && FINITE(vertex->normal) && FINITE(vertex->uv) && FINITE(vertex->weights) &&
              FINITE(vertex->uv2) && FINITE(vertex->tangent);
    for (int i = 0; ok && i < 4; i++) {
        ok = in_range("binding", vertex->bindings[i], 0, model->binding_count);
    }
    return ok;
}

static bool affine_check(const Affine *matrix) {
    return FINITE(matrix->rows[0]) && FINITE(matrix->rows[1]) && FINITE(matrix->rows[2]);
}

static bool copy_check(const Model *model, const ModelMesh *mesh) {
    if (!in_range("original", mesh->original, 0, mesh - model->meshes)) {
        return false;
    }
    const ModelMesh *original = &model->meshes[mesh->original];
    return (!original->is_copy && !original->is_skinned && original->morph_count == 0) ||
           FAIL("it is a copy of a mesh that cannot be shared");
}

static bool deltas_check(const Model *model, const ModelMesh *mesh) {
    bool ok = in_range("last morph", (int64_t)mesh->first_morph + mesh->morph_count - 1, -1, model->morph_count);
    for (size_t i = 0; ok && i < (size_t)mesh->morph_count * mesh->vertex_count; i++) {
        ok = (FINITE(mesh->deltas[i].position) && FINITE(mesh->deltas[i].normal)) ||
             FAIL_IN("morph \"%s\"", model->morphs[mesh->first_morph + i / mesh->vertex_count].name);
    }
    return ok;
}

static bool mesh_check(const Model *model, const ModelMesh *mesh) {
    if (mesh->is_copy) {
        return affine_check(&mesh->offset) && copy_check(model, mesh);
    }
    bool ok = affine_check(&mesh->offset) && in_range("material", mesh->material, 0, model->material_count) &&
              deltas_check(model, mesh) && (mesh->index_count % 3 == 0 || FAIL("its last triangle is cut short"));
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        ok = vertex_check(model, &mesh->vertices[i]) || FAIL_IN("vertex %u", i);
    }
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        ok = in_range("vertex", mesh->indices[i], 0, mesh->vertex_count) || FAIL_IN("triangle %u", i / 3);
    }
    return ok;
}

static bool track_check(const ModelTrack *track, TrackKind kind) {
    bool ok = all_finite(track->times, track->key_count) && all_finite(track->values, (size_t)track->key_count * kind);
    for (uint32_t i = 1; ok && i < track->key_count; i++) {
        ok = track->times[i] >= track->times[i - 1] || FAIL("its keys go back in time at %g s", track->times[i]);
    }
    return ok;
}

static bool clip_check(const Model *model, const ModelClip *clip) {
    bool ok = all_finite(&clip->duration, 1) && (clip->duration >= 0 || FAIL("its length is negative"));
    for (uint32_t i = 0; ok && i < clip->channel_count; i++) {
        const ModelChannel *channel = &clip->channels[i];
        ok = in_range("node", channel->node, 0, model->node_count) &&
             ((track_check(&channel->translation, TRACK_VECTOR) && track_check(&channel->rotation, TRACK_ROTATION) &&
               track_check(&channel->scale, TRACK_VECTOR)) ||
              FAIL_IN("node \"%s\"", model->nodes[channel->node].name));
    }
    for (uint32_t i = 0; ok && i < clip->morph_channel_count; i++) {
        const ModelMorphChannel *channel = &clip->morph_channels[i];
        ok = in_range("morph", channel->morph, 0, model->morph_count) &&
             (track_check(&channel->weight, TRACK_WEIGHT) ||
              FAIL_IN("morph \"%s\"", model->morphs[channel->morph].name));
    }
    return ok;
}

static bool node_check(const ModelNode *node, uint32_t index) {
    return in_range("parent", node->parent, -1, index) && FINITE(node->rest.translation) &&
           FINITE(node->rest.rotation) && FINITE(node->rest.scale);
}

static bool binding_check(const Model *model, const ModelBinding *binding) {
    return in_range("node", binding->node, 0, model->node_count) &&
           (affine_check(&binding->offset) || FAIL_IN("joint \"%s\"", model->nodes[binding->node].name));
}

static bool texture_check(const Model *model, const ModelTexture *texture) {
    const ModelSampler *sampler = &texture->sampler;
    return in_range("image", texture->image, -1, model->image_count) && in_range("UV set", texture->uv_set, 0, 2) &&
           in_range("wrap", MAX(sampler->wrap_u, sampler->wrap_v), 0, WRAP_MIRROR + 1) &&
           in_range("filter", MAX(sampler->magnifies_nearest, sampler->minifies_nearest), 0, 2) &&
           in_range("mipmap filter", sampler->mipmaps, 0, MIPMAPS_NONE + 1) && FINITE(texture->transform[0]) &&
           FINITE(texture->transform[1]);
}

static bool material_check(const Model *model, const ModelMaterial *material) {
    const float factors[] = {material->metallic, material->roughness, material->normal_scale,
                             material->occlusion_strength, material->alpha_cutoff};
    bool ok = FINITE(material->color) && FINITE(material->emissive) && FINITE(factors) &&
              in_range("alpha mode", material->alpha_mode, 0, ALPHA_BLEND + 1);
    for (int map = 0; ok && map < MAP_COUNT; map++) {
        ok = texture_check(model, &material->maps[map]);
    }
    return ok;
}

static bool light_check(const Model *model, const ModelLight *light) {
    const float numbers[] = {light->intensity, light->range, light->inner_angle, light->outer_angle};
    return in_range("node", light->node, 0, model->node_count) &&
           in_range("kind", light->kind, 0, MODEL_LIGHT_DIRECTIONAL + 1) && FINITE(light->color) && FINITE(numbers);
}

// What nodes hold besides meshes.
static bool fittings_check(const Model *model) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->morph_count; i++) {
        const ModelMorph *morph = &model->morphs[i];
        ok = (in_range("node", morph->node, 0, model->node_count) && all_finite(&morph->default_weight, 1)) ||
             FAIL_IN("morph \"%s\"", morph->name);
    }
    for (uint32_t i = 0; ok && i < model->light_count; i++) {
        ok = light_check(model, &model->lights[i]) || FAIL_IN("light %u", i);
    }
    for (uint32_t i = 0; ok && i < model->camera_count; i++) {
        const ModelCamera *camera = &model->cameras[i];
        ok = (in_range("node", camera->node, 0, model->node_count) && all_finite(&camera->fov, 1) &&
              all_finite(&camera->height, 1)) ||
             FAIL_IN("camera %u", i);
    }
    return ok && springs_check(&model->springs, model->node_count);
}

static bool human_map_check(const Model *model) {
    bool ok = human_first_missing(&model->human, 0) == HUMAN_BONE_COUNT || FAIL("its bone map is incomplete");
    for (int bone = 0; ok && bone < HUMAN_BONE_COUNT; bone++) {
        ok = in_range("humanoid bone", model->human.nodes[bone], -1, model->node_count);
    }
    return ok;
}

bool model_check(const Model *model) {
    bool ok =
        (model->node_count > 0 || FAIL("there is nothing in it")) && FINITE(model->upright) && fittings_check(model);
    ok = ok && (!model->human.is_humanoid || human_map_check(model));
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        ok = node_check(&model->nodes[i], i) || FAIL_IN("node \"%s\"", model->nodes[i].name);
    }
    for (uint32_t i = 0; ok && i < model->binding_count; i++) {
        ok = binding_check(model, &model->bindings[i]) || FAIL_IN("bind matrix %u", i);
    }
    for (uint32_t i = 0; ok && i < model->image_count; i++) {
        ok = (model->images[i].width > 0 && model->images[i].height > 0) || FAIL("image %u is empty", i);
    }
    for (uint32_t i = 0; ok && i < model->material_count; i++) {
        ok = material_check(model, &model->materials[i]) || FAIL_IN("material %u", i);
    }
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        ok = (in_range("node", mesh->node, 0, model->node_count) || FAIL_IN("mesh %u", i)) &&
             (mesh_check(model, mesh) || FAIL_IN("mesh \"%s\"", model->nodes[mesh->node].name));
    }
    for (uint32_t i = 0; ok && i < model->clip_count; i++) {
        ok = clip_check(model, &model->clips[i]) || FAIL_IN("clip \"%s\"", model->clips[i].name);
    }
    return ok;
}
