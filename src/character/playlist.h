// The clips that a user has chosen for a skeleton's layers, and their clocks.
#pragma once

#include "character/costume.h"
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
typedef struct Playlist {
    uint32_t layers; // that are playing or have just stopped, a bit each
    Playing playing[LAYER_COUNT];
} Playlist;

// A part that was baked on demand. A restore bakes them in the same order, since fades refer to clips by number.
typedef struct ClipRecipe {
    const Costume *costume;
    ClipDef def;
} ClipRecipe;

typedef ARRAY(ClipRecipe) ClipRecipes;

// All that it takes to bake a clip for one costume.
typedef struct Bakery {
    Animator *animator;
    ClipRecipes *recipes;
    const Costume *costume;
} Bakery;

// These check their values.
bool playlist_play(Playlist *playlist, const Bakery *bakery, keel_layer layer, const keel_clip *clip);
bool playlist_adjust(Playlist *playlist, keel_layer layer, float speed, float weight);
bool playlist_stop(Playlist *playlist, keel_layer layer, float blend_time);
bool playlist_get(const Playlist *playlist, keel_layer layer, keel_clip *clip);

// Writes its layers over the control's, as they will be after `dt`.
void playlist_fill(const Playlist *playlist, float dt, PoseControl *control);
// Once that tick has run.
void playlist_advance(Playlist *playlist, float dt);

void playlist_save(const Playlist *playlist, const Costume *costume, ByteWriter *writer);
// A clip that the model has lost since is left out, with a warning.
void playlist_load(Playlist *playlist, const Bakery *bakery, ByteReader *reader);
void recipes_save(const ClipRecipes *recipes, ByteWriter *writer);
bool recipes_load(ClipRecipes *recipes, Wardrobe *wardrobe, ByteReader *reader);
