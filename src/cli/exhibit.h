// A character on show: what it can play, and its pose at one moment, from the same kernels as in a game.
#pragma once

#include "animation/animator.h"
#include "asset/character/character_file.h"
#include "keel/character.h"
#include "render/renderer.h"

typedef enum EntryKind { ENTRY_STATE, ENTRY_ACTION, ENTRY_CLIP } EntryKind;

// Something to play. The idle state is the first.
typedef struct Entry {
    const char *name;
    EntryKind kind;
    keel_layer layer;
    RigClip clip;
} Entry;

// One entry over the idle, and perhaps an action over that.
typedef struct Playing {
    uint32_t entry, action; // the action may be NO_INDEX
    float time;             // seconds
} Playing;

typedef struct Exhibit {
    Device *device;
    CharacterFile character;
    ARRAY(Entry) entries;
    Animator *animator;
    Buffer halt, placements;
    PoseControl control;
    Affine *worlds; // a node: the last pose
    bool *is_bone;  // a node: it moves some mesh, unlike an artist's controls
    float reach;    // m from the middle to the furthest side, standing
} Exhibit;

// Loads the character, and leaves the exhibit zeroed on failure. It needs no device yet.
bool exhibit_load(const char *name, Exhibit *exhibit, PathList *files);
// The device must outlive the exhibit.
bool exhibit_prepare(Exhibit *exhibit, Device *device);
void exhibit_free(Exhibit *exhibit);

// A state, an action, or a clip's name or index. Errors give the nearest names.
bool exhibit_find(const Exhibit *exhibit, const char *name, uint32_t *entry);
float entry_length(const Entry *entry);
// The entry whose times and events are shown: the action, if there is one.
const Entry *exhibit_timed(const Exhibit *exhibit, Playing playing);
// Seconds: whole loops of the entry, enough to hold the action.
float exhibit_length(const Exhibit *exhibit, Playing playing);
// What plays on a layer, or NULL.
const Entry *exhibit_layer(const Exhibit *exhibit, Playing playing, keel_layer layer);
bool exhibit_pose(Exhibit *exhibit, Playing playing);

// sRGB as 0xRRGGBBAA, by keel_layer.
static const uint32_t LAYER_COLORS[LAYER_COUNT] = {0xc9d3e0ff, 0x35d0ffff, 0xff8a2bff, 0xe268ffff};

// Sees all of it in a picture of this shape.
Camera exhibit_camera(const Exhibit *exhibit, float aspect);

typedef struct Showing {
    const Exhibit *exhibit;
    Playing playing;
    Camera camera;
    float pen_scale; // of the skeleton's lines; 0 hides it
    bool (*add_text)(const struct Showing *showing, TextPass *text, CanvasSize size);
    const void *user;
} Showing;

// Draws the last pose on a floor.
bool exhibit_draw(Renderer *renderer, const Showing *showing);
