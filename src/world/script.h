// What a scene does as time passes. It follows from the tick's number alone, so a restored world carries on with it.
#pragma once

#include "base/memory.h"
#include "scene/scene.h"

typedef struct SceneAnswer {
    char *name;
    keel_query_kind kind;
    keel_ticket ticket; // for the last tick
} SceneAnswer;

// Within a tick, in this order.
typedef enum CueKind {
    CUE_ADD_BODY,
    CUE_ADD_JOINT,
    CUE_FILTER,
    CUE_IMPULSE,
    CUE_INPUT,
    CUE_RAGDOLL,
    CUE_REMOVE_BODY
} CueKind;

// Something that happens once.
typedef struct Cue {
    uint64_t tick; // as many as have run before it
    CueKind kind;
    uint32_t order; // in which it was planned
    uint32_t index; // of the body, joint or character in the scene
    union {
        keel_body_def body; // its name is the actor's
        SceneJoint joint;   // its name is the cue's own
        ScenePush push;
        SceneFilter filter;
        keel_input input; // its action is among the script's
        bool is_limp;
    };
} Cue;

typedef struct Force {
    uint64_t first_tick, end_tick;
    ScenePush push;
} Force;

typedef struct Route {
    ScenePath path; // its points are the route's own
    uint64_t first_tick;
    keel_vec3 angular_velocity;
} Route;

// One of the scene's bodies.
typedef struct Actor {
    keel_body body; // as last known
    char *name;     // optional, but one that comes late always has one: a restored world finds it by that
    bool is_late;
} Actor;

typedef struct Question {
    keel_query_def def;
    uint32_t ignore; // an actor, or SCENE_NO_BODY
} Question;

// Starts zeroed.
typedef struct Script {
    ARRAY(Actor) actors; // in the scene's order
    ARRAY(Cue) cues;     // sorted
    ARRAY(Force) forces;
    ARRAY(Route) routes;
    ARRAY(char *) actions;
    ARRAY(Question) questions;
    SceneAnswer *answers; // one for each question
} Script;

// The first tick that starts at or after this time, from 0.
uint64_t script_tick_at(const keel_world *world, double seconds);
// Plays a cue that is not in the list.
bool script_play_cue(keel_world *world, const Cue *cue);
// Call it once every cue is in the list.
void script_sort(Script *script);
// Does all that is due before the next tick.
bool script_play(keel_world *world);
void script_free(Script *script);
