// What a world remembers of the scene that it came from, so that a save can be matched to an edited version of it.
#pragma once

#include "scene/scene.h"

// Saves hold these in this order, so a new kind goes last.
typedef enum ThingKind {
    THING_BODY,
    THING_JOINT,
    THING_CHARACTER,
    THING_NPC,
    THING_SPRITE,
    THING_TILE_MAP,
    THING_KINDS
} ThingKind;

// One item of one of a scene's lists.
typedef struct SceneThing {
    uint64_t key;        // who it is: a hash of its name, or else its digest. A joint's covers its bodies' keys
    uint64_t digest;     // a hash of what it is and where it starts
    uint64_t id;         // in the world, or 0. Bodies and joints have theirs in the script and in the tables of names
    uint64_t first_tick; // how many ticks run before it is added
    char *name;          // or NULL
} SceneThing;

// What a restore must do about a thing.
typedef enum ThingChange {
    THING_KEPT,
    THING_NEW,     // the save lacks it
    THING_RESHAPED // a named static body that has another shape or place
} ThingChange;

// Starts zeroed, which is no scene.
typedef struct SceneOrigin {
    char *path, *absolute_path; // as it was given, and for any working folder
    uint32_t dimensions;
    bool has_player;
    uint32_t counts[THING_KINDS];
    SceneThing *things[THING_KINDS]; // in the scene's order
} SceneOrigin;

// The first tick that starts at or after this time, counted from 0.
uint64_t scene_tick_at(float tick_rate, double seconds);
// Fills in all but the ids. Free the origin even if this fails.
bool scene_origin_describe(SceneOrigin *origin, const Scene *scene, float tick_rate);
void scene_origin_free(SceneOrigin *origin);

// Whether it has been added once this many ticks have run.
static inline bool scene_thing_is_due(const SceneThing *thing, uint64_t tick_count) {
    return thing->first_tick == 0 || thing->first_tick < tick_count;
}

// The name, or else a place such as "bodies[3]". The caller frees it.
char *scene_thing_label(ThingKind kind, uint32_t index, const char *name);
