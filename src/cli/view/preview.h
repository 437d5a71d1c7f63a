// A model in the viewer, and the list of what it can play. A character is posed by the same kernels as in a game.
#pragma once

#include "animation/animator.h"
#include "asset/character/character_file.h"
#include "cli/view/object.h"
#include "keel/character.h"
#include "render/renderer.h"
#include "world/attachment/outfit.h"

typedef enum EntryKind { ENTRY_STATE, ENTRY_ACTION, ENTRY_CLIP } EntryKind;

// A row of the list. The first is the idle state.
typedef struct Entry {
    const char *name;
    EntryKind kind;
    keel_layer layer;
    RigClip clip;
} Entry;

// What is playing: one entry layered over the idle, and optionally an action over that.
typedef struct Selection {
    uint32_t entry, action; // the action may be NO_INDEX
    float time;             // seconds
} Selection;

typedef struct Preview {
    Device *device;
    CharacterFile character;
    Outfit outfit;
    ObjectView *object; // if it is no character. That then has only its model, its clips and a height
    ARRAY(Entry) entries;
    Animator *animator;
    Buffer halt, placements;
    PoseControl control;
    Affine *world_matrices; // per node, from the last preview_pose
    float *morph_weights;   // per morph, likewise
    bool *is_bone;          // per node: whether it deforms a mesh, unlike a rig's control bones
    float reach;            // m from the centre to the furthest side, when idle
} Preview;

// Loads the character, and leaves the preview zeroed on failure. It needs no device yet. `clip` and `action` are
// the names that will be asked for, or NULL.
bool preview_load(const char *name, const char *clip, const char *action, Preview *preview, TextList *files);
// The device must outlive the preview. An object needs none.
bool preview_prepare(Preview *preview, Device *device);
void preview_free(Preview *preview);

// A state, an action, or a clip's name or index. Errors give the nearest names.
bool preview_find(const Preview *preview, const char *name, uint32_t *entry);
// Whether it is an object with no clips.
bool preview_is_still(const Preview *preview);
float entry_length(const Entry *entry);
// The entry whose times and events are shown: the action, if there is one.
const Entry *preview_timeline_entry(const Preview *preview, Selection selection);
// Seconds: whole loops of the entry, enough to hold the action.
float preview_length(const Preview *preview, Selection selection);
// What plays on a layer, or NULL.
const Entry *preview_layer(const Preview *preview, Selection selection, keel_layer layer);
bool preview_pose(Preview *preview, Selection selection);

// sRGB as 0xRRGGBBAA, by keel_layer.
static const uint32_t LAYER_COLORS[LAYER_COUNT] = {0xc9d3e0ff, 0x35d0ffff, 0xff8a2bff, 0xe268ffff};

// A camera that frames the whole character.
Camera preview_camera(const Preview *preview, float aspect);
// The same, moved no more than it must be to hold the last pose, since a clip may wander or leap.
Camera preview_follow(const Preview *preview, float aspect);

typedef struct PreviewFrame {
    const Preview *preview;
    Selection selection;
    Camera camera;
    float line_scale; // scales the width of the skeleton's lines; 0 hides them
    bool (*add_text)(const struct PreviewFrame *shown, TextPass *text, CanvasSize size);
    const void *user;
} PreviewFrame;

// Draws the last pose on a floor.
bool preview_draw(Renderer *renderer, const PreviewFrame *shown);
// Writes a PNG with a row of frames for what is playing; or, for a sheet, a smaller row for each state and action.
bool strip_write(Preview *preview, Selection selection, bool is_sheet, const char *path);
