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
    // From here on, things are only drawn. They do not count towards whether a save is of the same scene.
    THING_PROP,
    THING_LIGHT,
    THING_VIEW, // the sky or the camera, by those names
    THING_EMITTER,
    THING_KINDS
} ThingKind;

// How a scene starts a thing. Saves hold it as a record. Only a body has more than a form and a position.
typedef struct ThingStart {
    uint64_t form;     // a hash of what it is, wherever it is: for a body, of its shape as the scene writes it
    uint64_t geometry; // of a shape that may come from a model, whose file can change while its name does not
    uint64_t motion;   // a hash of a kinematic body's path and velocities
    keel_vec3 position;
    keel_quat rotation;
    uint32_t layers, collides_with;
    uint32_t type; // in a save, as the script had left it
} ThingStart;

// One item of one of a scene's lists.
typedef struct SceneThing {
    uint64_t key;        // who it is: a hash of its name, or else its digest. A joint's is of its name and bodies
    uint64_t digest;     // a hash of what it is and where it starts
    uint64_t id;         // in the world, or 0. Bodies and joints have theirs in the script and in the tables of names
    uint64_t first_tick; // how many ticks run before it is added
    char *name;          // or NULL
    char *model;         // a character's, or NULL
    ThingStart start;
} SceneThing;

// What a restore must do about a thing: any of these.
typedef uint8_t ThingChange;
enum {
    THING_KEPT = 0,
    THING_NEW = 1 << 0,      // the save lacks it
    THING_REJOINED = 1 << 1, // a new joint that replaces one of the save's
    // A body takes these from the scene. With a new type it takes them all.
    THING_RETYPED = 1 << 2,
    THING_RESHAPED = 1 << 3,
    THING_PLACED = 1 << 4, // its pose and velocities
    THING_RELAYERED = 1 << 5,
    THING_RESET = 1 << 6 // something that is only drawn takes all its settings from the scene
};

// Starts zeroed, which is no scene.
typedef struct SceneOrigin {
    char *path, *absolute_path; // as it was given, and for any working folder
    uint32_t dimensions;
    bool has_player;
    uint64_t layer_keys[MAX_LAYERS]; // by bit: a hash of the layer's name, or 0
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
