// Loads a character file as a CharacterAsset.
#include "animation/instance/character_asset.h"

#include "asset/character/character_file.h"
#include "asset/model/names.h"
#include "asset/rig/hero_clips.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "base/memory.h"

static char **name_at(const Model *model, uint32_t index) {
    return index < model->node_count ? &model->nodes[index].name : &model->clips[index - model->node_count].name;
}

CharacterAsset *character_asset_retain(CharacterAsset *asset) {
    if (asset) {
        atomic_fetch_add(&asset->references, 1);
    }
    return asset;
}

void character_asset_release(CharacterAsset *asset) {
    if (asset && atomic_fetch_sub(&asset->references, 1) == 1) {
        for (uint32_t i = 0; i < asset->pooled_count; i++) {
            *name_at(asset->model, i) = NULL;
        }
        rig_free(&asset->rig);
        model_free(asset->model);
        free(asset->name);
        free(asset);
    }
}

static uint64_t digest_clip(uint64_t hash, const RigClip *clip) {
    const float values[] = {(float)clip->clip, clip->start, clip->end, (float)clip->event_count};
    return HASH_VALUE(hash, values);
}

static uint64_t digest(const Model *model, const Rig *rig) {
    uint64_t hash = HASH_VALUE(HASH_START, model->node_count);
    for (int role = 0; role < ROLE_COUNT; role++) {
        hash = digest_clip(hash, &rig->roles[role]);
    }
    for (const RigAction *action = rig->actions; action < rig->actions + rig->action_count; action++) {
        hash = digest_clip(hash_text(HASH_VALUE(hash, action->kind), action->name), &action->clip);
    }
    return hash;
}

// Each key is held twice: in the model, and baked.
static size_t estimate_size(const Model *model) {
    size_t size = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        size += model->meshes[i].vertex_count * sizeof(ModelVertex) + model->meshes[i].index_count * sizeof(uint32_t);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        size += (size_t)4 * model->images[i].width * model->images[i].height;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        uint32_t keys = 0;
        for (uint32_t j = 0; j < model->clips[i].channel_count; j++) {
            keys = MAX(keys, model->clips[i].channels[j].rotation.key_count);
        }
        size += 2 * sizeof(Transform) * keys * model->node_count;
    }
    return size;
}

static bool pool_names(CharacterAsset *asset, NamePool *pool) {
    for (; asset->pooled_count < asset->model->node_count + asset->model->clip_count; asset->pooled_count++) {
        char **name = name_at(asset->model, asset->pooled_count), *pooled = name_pool_add(pool, *name);
        if (!pooled) {
            return false;
        }
        free(*name);
        *name = pooled;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < asset->rig.action_count; i++) {
        RigAction *action = &asset->rig.actions[i];
        action->lasting_name = name_pool_add(pool, action->name);
        ok = action->lasting_name != NULL;
    }
    return ok;
}

bool character_asset_find_clip(CharacterAsset *asset, NamePool *names, const char *name, int32_t *clip) {
    if (model_find_clip_or_index(asset->model, name, clip)) {
        return true;
    }
    const char *own_name = starts_with(name, HERO_PREFIX) ? name + strlen(HERO_PREFIX) : name;
    return asset->rig.human.is_humanoid && rig_borrow_clips(asset->model, &asset->rig, &own_name, 1, clip) &&
           pool_names(asset, names) &&
           (*clip >= 0 || model_find_clip_or_index(asset->model, name, clip)); // which sets the error again
}

CharacterAsset *character_asset_load(const char *name, NamePool *names) {
    static atomic_uint_fast64_t serial;
    CharacterAsset *asset = character_asset_retain(NEW(CharacterAsset, 1));
    if (asset && !name) {
        asset->controller = KEEL_CONTROLLER_DEFAULTS;
        for (int role = 0; role < ROLE_COUNT; role++) {
            asset->rig.roles[role].clip = -1;
        }
        return asset;
    }
    CharacterFile file;
    char *copy = asset ? text_copy(name) : NULL;
    if (!copy || !character_file_load(name, &file)) {
        free(copy);
        free(asset);
        return NULL;
    }
    *asset = (CharacterAsset){copy,
                              file.model,
                              file.rig,
                              file.controller,
                              .digest = digest(file.model, &file.rig),
                              .serial = atomic_fetch_add(&serial, 1) + 1,
                              .size = estimate_size(file.model),
                              .references = 1,
                              .has_attachments = file.has_attachments};
    if (!pool_names(asset, names)) {
        character_asset_release(asset);
        return NULL;
    }
    return asset;
}
