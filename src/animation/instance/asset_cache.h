// A world's loaded character files. Those that nothing uses stay for a while, so that a respawn loads nothing.
#pragma once

#include "animation/animator.h"
#include "animation/instance/character_asset.h"

enum { MAX_IDLE_ASSET_BYTES = 128 << 20, MAX_IDLE_ASSETS = 32, MIN_IDLE_ASSETS = 4 };

// Starts zeroed.
typedef struct AssetCache {
    ARRAY(CharacterAsset *) list;
    NamePool names;
    uint64_t clock;
    bool may_be_full;
} AssetCache;

void asset_cache_free(AssetCache *cache);
// NULL if it is not loaded.
CharacterAsset *asset_cache_find(const AssetCache *cache, const char *name);
// Takes ownership on success.
bool asset_cache_add(AssetCache *cache, CharacterAsset *asset);
// Call it when the asset loses its last instance.
void asset_cache_note_idle(AssetCache *cache, CharacterAsset *asset);
// Takes out the asset that has been idle longest, if too many are. Otherwise it returns NULL.
CharacterAsset *asset_cache_evict(AssetCache *cache);
