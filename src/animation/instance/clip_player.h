// The clips that a user has chosen for a skeleton's layers, and their clocks.
#pragma once

#include "animation/instance/character_asset.h"
#include "keel/figure.h"

typedef struct Playing {
    keel_clip clip; // its name is the model's, or NULL for none; its end is never below 0
    double time;    // the clip's own, which this keeps precise for days
    int32_t number; // among the model's
    uint32_t index; // among the skeleton's clips
    uint32_t start;
    uint32_t has_stopped; // since the last tick
} Playing;

// Starts zeroed.
typedef struct ClipPlayer {
    uint32_t layers; // that are playing or have just stopped, a bit each
    Playing playing[LAYER_COUNT];
} ClipPlayer;

// A part that was baked on demand. A restore bakes them in the same order, since fades refer to clips by number.
typedef struct ClipRecipe {
    const CharacterAsset *asset;
    ClipDef def;
} ClipRecipe;

typedef ARRAY(ClipRecipe) ClipRecipes;

// All that it takes to bake a clip for one costume.
typedef struct ClipBakeContext {
    Animator *animator;
    ClipRecipes *recipes;
    const CharacterAsset *asset;
} ClipBakeContext;

// These check their values.
bool clip_player_play(ClipPlayer *playlist, const ClipBakeContext *bakery, keel_layer layer, const keel_clip *clip);
bool clip_player_adjust(ClipPlayer *playlist, keel_layer layer, float speed, float weight);
bool clip_player_stop(ClipPlayer *playlist, keel_layer layer, float blend_time);
bool clip_player_get(const ClipPlayer *playlist, keel_layer layer, keel_clip *clip);

// Writes its layers over the control's, as they will be after `dt`.
void clip_player_fill(const ClipPlayer *playlist, float dt, PoseControl *control);
// Once that tick has run.
void clip_player_advance(ClipPlayer *playlist, float dt);

void clip_player_save(const ClipPlayer *playlist, const CharacterAsset *asset, ByteWriter *writer);
// A clip that the model has lost since is left out, with a warning.
void clip_player_load(ClipPlayer *playlist, const ClipBakeContext *bakery, ByteReader *reader);
void recipes_save(const ClipRecipes *recipes, ByteWriter *writer);
bool recipes_load(ClipRecipes *recipes, CharacterAssetCache *asset_cache, ByteReader *reader);
