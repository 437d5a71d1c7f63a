// A model and how it is rigged, shared by the characters that wear it.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "keel/controller.h"

typedef struct CharacterAsset {
    char *name;
    Model *model; // NULL for characters that have none
    Rig rig;
    keel_controller controller;
    uint64_t digest; // of all that a saved state of the layers refers to
    uint32_t skeleton;
    uint32_t spare_count, first_spare; // of instances that nobody wears; none comes before the second
} CharacterAsset;

// One of the animator's.
typedef struct Instance {
    CharacterAsset *asset;
    bool is_worn;
} Instance;

// Starts zeroed but for the device.
typedef struct CharacterAssetCache {
    Device *device;
    Animator *animator; // waits for the first model, so that a world without one never compiles it
    ARRAY(CharacterAsset *) assets;
    ARRAY(Instance) instances;
} CharacterAssetCache;

// Loads it at its first use. A NULL name gives the costume with no model.
CharacterAsset *asset_cache_find(CharacterAssetCache *asset_cache, const char *name);
void asset_cache_free(CharacterAssetCache *asset_cache);

// These two return NO_INDEX on failure. A new instance is spare until it is taken.
uint32_t asset_cache_add_instance(CharacterAssetCache *asset_cache, CharacterAsset *asset);
// With a `wanted` of NO_INDEX, it takes any spare one, or else a new one.
uint32_t asset_cache_take_instance(CharacterAssetCache *asset_cache, CharacterAsset *asset, uint32_t wanted);
void asset_cache_return_instance(CharacterAssetCache *asset_cache, uint32_t instance);

const char *character_asset_action_name(const CharacterAsset *asset, uint32_t action);
