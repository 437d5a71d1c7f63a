#include "animation/instance/asset_cache.h"

#include <string.h>

void asset_cache_free(AssetCache *cache) {
    for (uint32_t i = 0; i < cache->list.count; i++) {
        character_asset_release(cache->list.items[i]);
    }
    free(cache->list.items);
    name_pool_free(&cache->names);
}

CharacterAsset *asset_cache_find(const AssetCache *cache, const char *name) {
    for (uint32_t i = 0; i < cache->list.count; i++) {
        CharacterAsset *asset = cache->list.items[i];
        if (name && asset->name ? strcmp(asset->name, name) == 0 : name == asset->name) {
            return asset;
        }
    }
    return NULL;
}

bool asset_cache_add(AssetCache *cache, CharacterAsset *asset) {
    asset_cache_note_idle(cache, asset);
    return ARRAY_PUSH(cache->list, asset);
}

void asset_cache_note_idle(AssetCache *cache, CharacterAsset *asset) {
    asset->idle_since = ++cache->clock;
    cache->may_be_full = true;
}

CharacterAsset *asset_cache_evict(AssetCache *cache) {
    CharacterAsset **oldest = NULL;
    size_t count = 0, bytes = 0;
    for (uint32_t i = 0; cache->may_be_full && i < cache->list.count; i++) {
        CharacterAsset **each = &cache->list.items[i];
        if ((*each)->model && !(*each)->instance_count) {
            count++;
            bytes += (*each)->size;
            oldest = oldest && (*oldest)->idle_since < (*each)->idle_since ? oldest : each;
        }
    }
    cache->may_be_full = count > MAX_IDLE_ASSETS || (count > MIN_IDLE_ASSETS && bytes > MAX_IDLE_ASSET_BYTES);
    if (!cache->may_be_full) {
        return NULL;
    }
    CharacterAsset *asset = *oldest;
    *oldest = cache->list.items[--cache->list.count];
    return asset;
}
