// Loads a character file as a CharacterAsset.
#include "animation/instance/character_asset.h"

#include "asset/character/character_file.h"
#include "base/hash.h"
#include "base/memory.h"

void character_asset_free(CharacterAsset *asset) {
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

CharacterAsset *character_asset_load(const char *name) {
    CharacterAsset *asset = NEW(CharacterAsset, 1);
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
    *asset = (CharacterAsset){copy, file.model, file.rig, file.controller, .digest = digest(file.model, &file.rig)};
    return asset;
}
