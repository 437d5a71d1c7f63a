// The clips that the user plays on a skeleton's layers, and their clocks.
#pragma once

#include "animation/animator.h"
#include "animation/instance/character_asset.h"
#include "keel/figure.h"

typedef struct PlayingClip {
    keel_clip clip; // `name` points into the model, or is NULL if nothing plays; `end` is resolved
    double time;    // a double stays precise for days
    int32_t number; // the clip's index in the model
    uint32_t index; // its baked index in the skeleton
    uint32_t start;
    uint32_t stays;       // its travel is removed
    uint32_t has_stopped; // since the last tick
    uint32_t shown;       // 1 plus the index that the last tick played, which the next fades from; 0 for none
} PlayingClip;

// Starts zeroed.
typedef struct ClipPlayer {
    uint32_t layers; // a bit mask of those that are playing or have just stopped
    PlayingClip playing[LAYER_COUNT];
} ClipPlayer;

// A range of a clip that was baked on demand. A restore bakes them in the same order, since fades refer to clips by
// index.
typedef struct BakedClip {
    const CharacterAsset *asset;
    ClipDef def;
    uint32_t index; // in the skeleton
} BakedClip;

typedef ARRAY(BakedClip) BakedClips;

// What is needed to bake a clip for one asset.
typedef struct ClipBakeContext {
    Animator *animator;
    BakedClips *baked;
    CharacterAsset *asset;
    NamePool *names;
    // Whether any player needs a range. If this is NULL, no range is ever replaced.
    bool (*is_needed)(const void *user, const BakedClip *range);
    const void *user;
    bool stays; // for a character, whose mover places it: a clip's travel over the ground is removed
} ClipBakeContext;

// These check their values.
bool clip_player_play(ClipPlayer *player, ClipBakeContext context, keel_layer layer, const keel_clip *clip);
bool clip_player_adjust(ClipPlayer *player, keel_layer layer, float speed, float weight);
bool clip_player_stop(ClipPlayer *player, keel_layer layer, float blend_time);
bool clip_player_get(const ClipPlayer *player, keel_layer layer, keel_clip *clip);

// Whether it is playing the clip of this index, or has yet to fade from it.
bool clip_player_needs(const ClipPlayer *player, uint32_t index);

// Overwrites the control's layers with the clips that are playing, as they will be after `dt`.
void clip_player_fill(const ClipPlayer *player, float dt, PoseControl *control);
// Advances the clocks, once that tick has run.
void clip_player_advance(ClipPlayer *player, float dt);

void clip_player_save(const ClipPlayer *player, const CharacterAsset *asset, ByteWriter *writer);
// A clip that the model has lost since is left out, with a warning.
void clip_player_load(ClipPlayer *player, ClipBakeContext context, ByteReader *reader);
void baked_clips_save(const BakedClips *baked, ByteWriter *writer);
// Loads one item of that list, once its asset's name has been read.
void baked_clip_load(ClipBakeContext context, ByteReader *reader);
