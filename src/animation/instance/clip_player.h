// The clips that a user has chosen for a skeleton's layers, and their clocks.
#pragma once

#include "animation/instance/character_asset.h"
#include "keel/figure.h"

typedef struct PlayingClip {
    keel_clip clip; // its name is the model's, or NULL for none; its end is never below 0
    double time;    // the clip's own, which this keeps precise for days
    int32_t number; // among the model's
    uint32_t index; // among the skeleton's clips
    uint32_t start;
    uint32_t has_stopped; // since the last tick
} PlayingClip;

// Starts zeroed.
typedef struct ClipPlayer {
    uint32_t layers; // that are playing or have just stopped, a bit each
    PlayingClip playing[LAYER_COUNT];
} ClipPlayer;

// A part that was baked on demand. A restore bakes them in the same order, since fades refer to clips by number.
typedef struct BakedClip {
    const CharacterAsset *asset;
    ClipDef def;
} BakedClip;

typedef ARRAY(BakedClip) BakedClips;

// All that it takes to bake a clip for one costume.
typedef struct ClipBakeContext {
    Animator *animator;
    BakedClips *baked;
    const CharacterAsset *asset;
} ClipBakeContext;

// These check their values.
bool clip_player_play(ClipPlayer *clips, const ClipBakeContext *context, keel_layer layer, const keel_clip *clip);
bool clip_player_adjust(ClipPlayer *clips, keel_layer layer, float speed, float weight);
bool clip_player_stop(ClipPlayer *clips, keel_layer layer, float blend_time);
bool clip_player_get(const ClipPlayer *clips, keel_layer layer, keel_clip *clip);

// Writes its layers over the control's, as they will be after `dt`.
void clip_player_fill(const ClipPlayer *clips, float dt, PoseControl *control);
// Once that tick has run.
void clip_player_advance(ClipPlayer *clips, float dt);

void clip_player_save(const ClipPlayer *clips, const CharacterAsset *asset, ByteWriter *writer);
// A clip that the model has lost since is left out, with a warning.
void clip_player_load(ClipPlayer *clips, const ClipBakeContext *context, ByteReader *reader);
void baked_clips_save(const BakedClips *baked, ByteWriter *writer);
bool baked_clips_load(BakedClips *baked, CharacterAssetCache *asset_cache, ByteReader *reader);
