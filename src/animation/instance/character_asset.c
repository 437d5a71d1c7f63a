#include "animation/instance/character_asset.h"

#include "asset/character/character_file.h"
#include "base/hash.h"

#include <string.h>

static void character_asset_free(CharacterAsset *asset) {
    if (asset) {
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
        hash = digest_clip(hash_text(hash, action->name), &action->clip);
    }
    return hash;
}

static bool load_asset(CharacterAssetCache *asset_cache, CharacterAsset *asset, const char *name) {
    asset->controller = KEEL_CONTROLLER_DEFAULTS;
    if (!name) {
        for (int role = 0; role < ROLE_COUNT; role++) {
            asset->rig.roles[role].clip = -1;
        }
        return true;
    }
    CharacterFile character;
    asset->name = text_copy(name);
    if (!asset->name || !character_file_load(name, &character)) {
        return false;
    }
    asset->model = character.model, asset->rig = character.rig, asset->controller = character.controller;
    character.model = NULL, character.rig = (Rig){0};
    character_file_free(&character);
    asset->digest = digest(asset->model, &asset->rig);
    asset_cache->animator = asset_cache->animator ? asset_cache->animator : animator_create(asset_cache->device);
    asset->skeleton =
        asset_cache->animator ? animator_add_rig(asset_cache->animator, asset->model, &asset->rig) : NO_INDEX;
    return asset->skeleton != NO_INDEX;
}

CharacterAsset *asset_cache_find(CharacterAssetCache *asset_cache, const char *name) {
    for (uint32_t i = 0; i < asset_cache->assets.count; i++) {
        CharacterAsset *asset = asset_cache->assets.items[i];
        if (name && asset->name ? strcmp(asset->name, name) == 0 : name == asset->name) {
            return asset;
        }
    }
    CharacterAsset *asset = NEW(CharacterAsset, 1);
    if (asset && load_asset(asset_cache, asset, name) && ARRAY_PUSH(asset_cache->assets, asset)) {
        return asset;
    }
    character_asset_free(asset);
    return NULL;
}

void asset_cache_free(CharacterAssetCache *asset_cache) {
    animator_free(asset_cache->animator);
    for (uint32_t i = 0; i < asset_cache->assets.count; i++) {
        character_asset_free(asset_cache->assets.items[i]);
    }
    free(asset_cache->assets.items);
    free(asset_cache->instances.items);
}

const char *character_asset_action_name(const CharacterAsset *asset, uint32_t action) {
    return action == 0 ? "punch" : action == 1 ? "interact" : asset->rig.actions[action - 2].name;
}

uint32_t asset_cache_add_instance(CharacterAssetCache *asset_cache, CharacterAsset *asset) {
    if (!ARRAY_RESERVE(asset_cache->instances, asset_cache->instances.count + 1)) {
        return NO_INDEX;
    }
    uint32_t instance = animator_add_instance(asset_cache->animator, asset->skeleton);
    if (instance != NO_INDEX) {
        asset_cache->instances.items[asset_cache->instances.count++] = (Instance){asset, false};
        asset->spare_count++;
    }
    return instance;
}

uint32_t asset_cache_take_instance(CharacterAssetCache *asset_cache, CharacterAsset *asset, uint32_t wanted) {
    uint32_t instance = wanted != NO_INDEX   ? wanted
                        : asset->spare_count ? asset->first_spare
                                             : asset_cache_add_instance(asset_cache, asset);
    for (; instance < asset_cache->instances.count; instance++) {
        Instance *each = &asset_cache->instances.items[instance];
        if (each->asset == asset && !each->is_worn) {
            each->is_worn = true;
            asset->spare_count--;
            asset->first_spare = wanted == NO_INDEX ? instance + 1 : 0;
            return instance;
        }
    }
    if (wanted != NO_INDEX) {
        error_set("its skeleton is missing");
    }
    return NO_INDEX;
}

void asset_cache_return_instance(CharacterAssetCache *asset_cache, uint32_t instance) {
    Instance *returned = &asset_cache->instances.items[instance];
    returned->is_worn = false;
    returned->asset->spare_count++;
    returned->asset->first_spare = MIN(returned->asset->first_spare, instance);
}
