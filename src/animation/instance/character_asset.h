// A loaded character file: a model, its rig and its controller settings, shared by all who use that file.
#pragma once

#include "asset/rig/rig.h"
#include "keel/controller.h"

typedef struct CharacterAsset {
    char *name;
    Model *model; // NULL for characters that have none
    Rig rig;
    keel_controller controller;
    uint64_t digest;                 // a hash of all that a saved state of the layers refers to
    uint32_t skeleton;               // in the animator
    uint32_t free_count, first_free; // of its unused skeleton instances; none comes before first_free
} CharacterAsset;

// A NULL name gives the asset with no model. Returns NULL on failure.
CharacterAsset *character_asset_load(const char *name);
void character_asset_free(CharacterAsset *asset);
