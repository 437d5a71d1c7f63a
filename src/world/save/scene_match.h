// Matches the things of a save's scene to those of the world's, which a patch may have reordered, added to or cut down.
#pragma once

#include "world/loading.h"
#include "world/script_runner.h"
#include "world/world_internal.h"

struct SavePaths;

// A SceneThing as a save has it.
typedef struct SavedThing {
    uint64_t key, digest, id;
    uint32_t was_added; // by the time of the save
    const char *name;   // points into the save
    const char *model;  // likewise: a character's, as the save names it, or NULL
    ThingStart start;
    bool is_kept; // a thing of the world's scene takes it over
} SavedThing;

// A thing that the scene starts somewhere else than the save's did.
typedef struct ThingMove {
    uint64_t offset; // a hash of it, to the millimetre
    ThingKind kind;
    uint32_t index; // in the world's scene
    keel_vec3 from;
    bool is_ground; // a static body or a tile map
    bool is_guess;  // it has no name, and only looks like the saved one, which it replaces
    bool is_slight;
} ThingMove;

// Starts zeroed, and lasts for one restore.
typedef struct SceneMatch {
    bool is_skipped;        // a checkpoint that leaves out the scene, whose ids have not changed
    bool has_edits;         // that may fail, so the old world must stay whole until they are carried out
    const char *saved_name; // of the scene's file; NULL if the save has none, as in format 1
    uint32_t saved_counts[THING_KINDS];
    SavedThing *saved[THING_KINDS];
    uint64_t saved_layer_keys[MAX_LAYERS];
    LayerMap layers;        // from the save's bits to the scene's
    ARRAY(ThingMove) moves; // sorted by offset
    // By kind and by index in the world's scene.
    uint64_t *ids[THING_KINDS];
    ThingChange *changes[THING_KINDS];
    ScriptedBody *scripted; // by index in the world's scene
    Scene *scene;           // read again, if anything must be added or changed
} SceneMatch;

// ---- scene_chunk.c ----
void scene_chunk_save(keel_world *world, ByteWriter *writer);
bool scene_chunk_restore(keel_world *world, RestoreContext *from);

// ---- scene_match.c ----
// Pairs the saved things with the scene's, or refuses a save of another scene. The world has its tick count.
bool scene_match_things(SceneMatch *match, const keel_world *world, struct SavePaths *paths);
// Call it once the new world is whole. It refuses what cannot be matched, and changes nothing.
bool scene_match_finish(SceneMatch *match, keel_world *world);
bool scene_match_begin(SceneMatch *match, const SceneOrigin *origin);
void scene_match_free(SceneMatch *match);
// Sets the error, and returns false.
bool scene_match_refuse(ThingKind kind, uint32_t index, const char *name, const char *cause);

// ---- scene_layers.c ----
// Fills in match->layers, by the layers' names.
void scene_layers_match(SceneMatch *match, const SceneOrigin *origin);
bool scene_layers_differ(const SceneMatch *match);
// Gives everything in the world the scene's bits.
bool scene_layers_apply(const SceneMatch *match, keel_world *world);

// ---- scene_moves.c ----
// Lists the thing in match->moves, if it has moved.
bool scene_moves_note(SceneMatch *match, ThingMove move, keel_vec3 to);
// Sorts the list, and returns how many of its guesses are likely to be right.
uint32_t scene_moves_finish(SceneMatch *match);
// Shifts what has moved with its ground, and sends what the player never moved to its new place.
bool scene_moves_apply(SceneMatch *match, keel_world *world);

// ---- scene_guess.c ----
// For a save that lists no scene: finds the scene's things in the restored world by their names and their first ids.
bool scene_match_guess(SceneMatch *match, keel_world *world);

// ---- scene_patch.c ----
// Points the script at the saved things, and carries out the scene's edits. If it fails, the script is as it was.
bool scene_match_apply(SceneMatch *match, keel_world *world);
