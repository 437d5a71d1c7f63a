// Adds clips to a model, and frees its parts.
#include "asset/model/model.h"

ModelMaterial model_plain_material(void) {
    ModelMaterial material = {
        .color = {1, 1, 1, 1}, .roughness = 1, .normal_scale = 1, .occlusion_strength = 1, .alpha_cutoff = 0.5F};
    for (int map = 0; map < MAP_COUNT; map++) {
        material.maps[map] = (ModelTexture){.image = -1, .transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    return material;
}

ModelClip *model_add_clip(Model *model, char *name) {
    uint32_t capacity = model->clip_count;
    if (!name || !array_reserve(&model->clips, &capacity, (size_t)model->clip_count + 1, sizeof *model->clips)) {
        free(name);
        return NULL;
    }
    model->clips[model->clip_count] = (ModelClip){.name = name};
    return &model->clips[model->clip_count++];
}

void channel_free(ModelChannel *channel) {
    ModelTrack *tracks[] = {&channel->translation, &channel->rotation, &channel->scale};
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        free(tracks[i]->times);
        free(tracks[i]->values);
        *tracks[i] = (ModelTrack){0};
    }
}

void clip_free_channels(ModelClip *clip) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        channel_free(&clip->channels[i]);
    }
    for (uint32_t i = 0; i < clip->morph_channel_count; i++) {
        free(clip->morph_channels[i].weight.times);
        free(clip->morph_channels[i].weight.values);
    }
    free(clip->channels);
    free(clip->morph_channels);
    *clip = (ModelClip){.name = clip->name};
}

void model_free(Model *model) {
    if (!model) {
        return;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        free(model->nodes[i].name);
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (!model->meshes[i].is_copy) {
            free(model->meshes[i].vertices);
            free(model->meshes[i].indices);
            free(model->meshes[i].deltas);
        }
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        free(model->materials[i].name);
    }
    for (uint32_t i = 0; i < model->morph_count; i++) {
        free(model->morphs[i].name);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        free(model->images[i].pixels);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clip_free_channels(&model->clips[i]);
        free(model->clips[i].name);
    }
    free(model->nodes);
    free(model->bindings);
    free(model->meshes);
    free(model->materials);
    free(model->images);
    free(model->clips);
    free(model->morphs);
    free(model->lights);
    free(model->cameras);
    springs_free(&model->springs);
    free(model);
}
