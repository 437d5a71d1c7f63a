// Matches the things of a save's scene to those of the world's, which a patch may have reordered, added to or cut down.
#pragma once

#include "world/loading.h"
#include "world/world_internal.h"

// A SceneThing as a save has it.
typedef struct SavedThing {
    uint64_t key, digest, id;
    uint32_t was_added; // by the time of the save
    const char *name;   // points into the save
    bool is_kept;       // a thing of the world's scene takes it over
} SavedThing;

// Starts zeroed, and lasts for one restore.
typedef struct SceneMatch {
    bool is_skipped;        // a checkpoint that leaves out the scene, whose ids have not changed
    const char *saved_name; // of the scene's file; NULL if the save has none, as in format 1
    uint32_t saved_counts[THING_KINDS];
    SavedThing *saved[THING_KINDS];
    // By kind and by index in the world's scene.
    uint64_t *ids[THING_KINDS];
    ThingChange *changes[THING_KINDS];
    Scene *scene; // read again, if anything must be added or changed
} SceneMatch;

// ---- scene_chunk.c ----
void scene_chunk_save(keel_world *world, ByteWriter *writer);
bool scene_chunk_restore(keel_world *world, RestoreContext *from);

// ---- scene_match.c ----
// Pairs the saved things with the scene's, or refuses a save of another scene. The world has its tick count.
bool scene_match_things(SceneMatch *match, const keel_world *world);
// Call it once the new world is whole. It refuses what cannot be matched, and changes nothing.
bool scene_match_finish(SceneMatch *match, keel_world *world);
bool scene_match_begin(SceneMatch *match, const SceneOrigin *origin);
void scene_match_free(SceneMatch *match);

// ---- scene_guess.c ----
// For a save that lists no scene: finds the scene's things in the restored world by their names and their first ids.
bool scene_match_guess(SceneMatch *match, keel_world *world);

// ---- scene_patch.c ----
// Once the restore can no longer be refused: points the script at the saved things, and carries out the scene's edits.
bool scene_match_apply(const SceneMatch *match, keel_world *world);
