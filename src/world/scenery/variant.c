// Works out which of a model's meshes a prop shows, where and in what colours.
#include "asset/model/names.h"
#include "base/hash.h"
#include "base/suggest.h"
#include "def/range.h"
#include "world/scenery/library.h"

#include <math.h>

enum { TEXT_COUNT = 4 };
#define KEY_TEXTS(key)                                                                                                 \
    { &(key)->model, &(key)->part, &(key)->shader, &(key)->shader_material }

uint64_t variant_key_hash(const VariantKey *key) {
    const char *const *texts[TEXT_COUNT] = KEY_TEXTS(key);
    uint64_t hash = HASH_START;
    for (int i = 0; i < TEXT_COUNT; i++) {
        hash = *texts[i] ? hash_text(hash, *texts[i]) : HASH_VALUE(hash, i);
    }
    for (uint32_t i = 0; i < key->part_count; i++) {
        hash = HASH_VALUE(HASH_VALUE(hash_text(hash, key->parts[i].name), key->parts[i].visible), key->parts[i].tint);
    }
    for (uint32_t i = 0; i < key->morph_count; i++) {
        hash = HASH_VALUE(hash_text(hash, key->morphs[i].name), key->morphs[i].weight);
    }
    return hash;
}

bool variant_key_copy(VariantKey *copy, const VariantKey *key) {
    PartSetting *parts = NEW(PartSetting, key->part_count);
    MorphSetting *morphs = NEW(MorphSetting, key->morph_count);
    *copy = (VariantKey){.part_count = parts ? key->part_count : 0,
                         .parts = parts,
                         .morph_count = morphs ? key->morph_count : 0,
                         .morphs = morphs};
    const char *const *from[TEXT_COUNT] = KEY_TEXTS(key), **to[TEXT_COUNT] = KEY_TEXTS(copy);
    bool ok = parts && morphs;
    for (int i = 0; ok && i < TEXT_COUNT; i++) {
        ok = !*from[i] || (*to[i] = text_copy(*from[i]));
    }
    for (uint32_t i = 0; ok && i < key->part_count; i++) {
        parts[i] = (PartSetting){text_copy(key->parts[i].name), key->parts[i].visible, key->parts[i].tint};
        ok = parts[i].name != NULL;
    }
    for (uint32_t i = 0; ok && i < key->morph_count; i++) {
        morphs[i] = (MorphSetting){text_copy(key->morphs[i].name), key->morphs[i].weight};
        ok = morphs[i].name != NULL;
    }
    return ok;
}

void variant_key_free(VariantKey *key) {
    const char **texts[TEXT_COUNT] = KEY_TEXTS(key);
    for (int i = 0; i < TEXT_COUNT; i++) {
        free((char *)*texts[i]);
    }
    for (uint32_t i = 0; i < key->part_count; i++) {
        free((char *)key->parts[i].name);
    }
    for (uint32_t i = 0; i < key->morph_count; i++) {
        free((char *)key->morphs[i].name);
    }
    free((PartSetting *)key->parts);
    free((MorphSetting *)key->morphs);
}

PartSetting *variant_resolve_nodes(const LoadedModel *source, const VariantKey *key, const char *hiding_tag,
                                   float origin[3]) {
    const Model *model = source->model;
    PartSetting *nodes = NEW(PartSetting, model->node_count);
    bool *is_inside = NEW(bool, model->node_count);
    int32_t root = -1;
    bool ok = nodes && is_inside && (!key->part || model_find_node(model, key->part, "part", &root));
    for (uint32_t i = 0; ok && i < key->part_count; i++) {
        int32_t node;
        ok = model_find_node(model, key->parts[i].name, "part", &node);
        if (ok) {
            nodes[node] = key->parts[i];
        }
    }
    for (int32_t i = 0; ok && i < (int32_t)model->node_count; i++) {
        int32_t parent = i == root ? -1 : model->nodes[i].parent;
        is_inside[i] = root < 0 || i == root || (parent >= 0 && is_inside[parent]);
        if (!nodes[i].name) {
            nodes[i] = parent < 0 ? (PartSetting){NULL, 1, UINT32_MAX} : nodes[parent];
            nodes[i].visible &= i == root || !strstr(model->nodes[i].name, hiding_tag);
        }
        nodes[i].name = NULL;
        nodes[i].visible &= is_inside[i];
    }
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = ok && root >= 0 ? source->worlds[root].rows[axis][3] : 0;
    }
    free(is_inside);
    if (!ok) {
        error_prefix("%s", source->path);
        free(nodes);
        return NULL;
    }
    return nodes;
}

static bool find_material(const LoadedModel *source, const char *name, int32_t *material) {
    Suggestion suggestion = {.given = name};
    for (uint32_t i = 0; i < source->model->material_count; i++) {
        const char *own = source->model->materials[i].name ? source->model->materials[i].name : "";
        if (strcmp(own, name) == 0) {
            *material = (int32_t)i;
            return true;
        }
        suggest_offer(&suggestion, own);
    }
    return FAIL("%s: no material is named \"%s\"; the nearest is \"%s\"", source->path, name,
                suggestion.nearest ? suggestion.nearest : "");
}

static bool weigh_morphs(SharedVariant *variant) {
    const Model *model = variant->source->model;
    float *weights = NEW(float, model->morph_count);
    variant->shown.morph_weights = weights;
    for (uint32_t i = 0; weights && i < model->morph_count; i++) {
        weights[i] = model->morphs[i].default_weight;
    }
    for (uint32_t i = 0; weights && i < variant->key.morph_count; i++) {
        MorphSetting setting = variant->key.morphs[i];
        int32_t first;
        if (!range_check("weight", setting.weight, -LARGEST_MORPH_WEIGHT, LARGEST_MORPH_WEIGHT)) {
            return FAIL_IN("morph \"%s\"", setting.name);
        }
        if (!model_find_morph(model, setting.name, &first)) {
            return FAIL_IN("%s", variant->source->path);
        }
        for (uint32_t morph = 0; morph < model->morph_count; morph++) {
            if (strcmp(model->morphs[morph].name, model->morphs[first].name) == 0) {
                weights[morph] = setting.weight;
            }
        }
    }
    return weights != NULL;
}

// No vertex of the mesh is further than this from where the default weights put it.
static float morph_reach(const SharedVariant *variant, const ModelMesh *mesh) {
    const LoadedModel *source = variant->source;
    float reach = 0;
    for (uint32_t i = mesh->first_morph; i < mesh->first_morph + mesh->morph_count; i++) {
        float change = variant_morph_weight(&variant->shown, i) - source->model->morphs[i].default_weight;
        reach += fabsf(change) * source->morph_reaches[i];
    }
    return reach;
}

static bool place_meshes(SharedVariant *variant, const float origin[3]) {
    const LoadedModel *source = variant->source;
    const Model *model = source->model;
    ModelVariant *shown = &variant->shown;
    Affine *worlds = NEW(Affine, model->node_count);
    bool *hidden = NEW(bool, model->mesh_count);
    uint32_t *tints = NEW(uint32_t, model->mesh_count);
    shown->worlds = worlds, shown->hidden = hidden, shown->tints = tints;
    if (!worlds || !hidden || !tints) {
        return false;
    }
    memcpy(worlds, source->worlds, model->node_count * sizeof *worlds);
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < model->node_count; i++) {
            worlds[i].rows[axis][3] -= origin[axis];
        }
        for (uint32_t i = 0; i < model->mesh_count; i++) {
            const PartSetting *node = &variant->nodes[model->meshes[i].node];
            float reach = morph_reach(variant, &model->meshes[i]);
            hidden[i] = !node->visible;
            tints[i] = node->tint;
            low = hidden[i] ? low : MIN(low, source->bounds[i][0][axis] - origin[axis] - reach);
            high = hidden[i] ? high : MAX(high, source->bounds[i][1][axis] - origin[axis] + reach);
        }
        shown->low[axis] = low <= high ? low : 0;
        shown->high[axis] = low <= high ? high : 0;
    }
    return true;
}

SharedVariant *variant_create(LoadedModel *source, const VariantKey *key) {
    SharedVariant *variant = NEW(SharedVariant, 1);
    if (!variant) {
        return NULL;
    }
    source->users++;
    *variant = (SharedVariant){{serial_next(), source->model, source->serial, .shader_material = -1},
                               .users = 1,
                               .source = source,
                               .hash = variant_key_hash(key)};
    float origin[3];
    bool ok = variant_key_copy(&variant->key, key) &&
              (variant->nodes = variant_resolve_nodes(source, key, "-colonly", origin)) &&
              (!key->morph_count || weigh_morphs(variant)) && place_meshes(variant, origin) &&
              (!key->shader_material || find_material(source, key->shader_material, &variant->shown.shader_material));
    variant->shown.shader = variant->key.shader;
    if (!ok) {
        variant_release(&variant->shown);
        return NULL;
    }
    return variant;
}

static bool is_shown(const Model *model, uint32_t mesh, uint32_t vertex, const void *hidden) {
    (void)model, (void)vertex;
    return !((const bool *)hidden)[mesh];
}

const StrikeShape *variant_strike_shape(SharedVariant *variant) {
    const ModelVariant *shown = &variant->shown;
    variant->has_strike_shape = variant->has_strike_shape || strike_shape_fit(shown->model, shown->worlds, is_shown,
                                                                              shown->hidden, &variant->strike_shape);
    return &variant->strike_shape;
}

void variant_release(const ModelVariant *shown) {
    SharedVariant *variant = (SharedVariant *)shown;
    if (variant && --variant->users == 0) {
        free((Affine *)shown->worlds);
        free((bool *)shown->hidden);
        free((uint32_t *)shown->tints);
        free((float *)shown->morph_weights);
        free(variant->nodes);
        variant_key_free(&variant->key);
        loaded_model_release(variant->source);
        free(variant);
    }
}
