// A loaded character file: a model, its rig and its controller settings, shared by all who use that file.
#pragma once

#include "animation/instance/grip_measures.h"
#include "animation/instance/name_pool.h"
#include "asset/humanoid/palm.h"
#include "asset/rig/rig.h"
#include "keel/controller.h"

#include <stdatomic.h>

typedef struct CharacterAsset {
    char *name;
    Model *model; // NULL for characters that have none
    Rig rig;
    keel_controller controller;
    uint64_t digest;         // a hash of all that a saved state of the layers refers to
    uint64_t serial;         // unlike its address and its skeleton, no later asset has the same
    size_t size;             // bytes, roughly
    uint32_t pooled_count;   // of its nodes' and then its clips' names, which it does not own
    atomic_uint references;  // its world, and the snapshots that show it
    uint32_t skeleton;       // in the animator
    uint32_t own_clip_count; // in that skeleton, before those that are baked on demand
    uint32_t instance_count;
    uint64_t idle_since;
    bool has_attachments;   // in its file
    bool has_had_character; // as opposed to only figures
    GripMeasures grip_measures;
    Palms palms;
} CharacterAsset;

// A NULL name gives the asset with no model. Returns NULL on failure.
CharacterAsset *character_asset_load(const char *name, NamePool *names);
// As model_find_clip_or_index, but a humanoid that lacks the clip borrows the hero's. That moves the model's clips.
bool character_asset_find_clip(CharacterAsset *asset, NamePool *names, const char *name, int32_t *clip);
// These take NULL, and any thread may call them. The last release frees it.
CharacterAsset *character_asset_retain(CharacterAsset *asset);
void character_asset_release(CharacterAsset *asset);
