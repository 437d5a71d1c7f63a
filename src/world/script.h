// A scene's script: its timed commands, forces, paths and queries. What is due depends only on the tick's number, so a
// restored world continues it without saving it.
#pragma once

#include "base/text_list.h"
#include "world/scene_origin.h"

typedef struct SceneAnswer {
    char *name;
    keel_query_kind kind;
    keel_ticket ticket; // for the last tick
} SceneAnswer;

// Commands of one tick run in this order.
typedef enum CommandKind {
    COMMAND_ADD_BODY,
    COMMAND_ADD_JOINT,
    COMMAND_ADD_PROP,
    COMMAND_ADD_LIGHT,
    COMMAND_ADD_EMITTER,
    COMMAND_CHANGE_BODY,
    COMMAND_CHANGE_JOINT,
    COMMAND_FILTER,
    COMMAND_IMPULSE,
    COMMAND_ATTACHMENT,
    COMMAND_INPUT,
    COMMAND_CUE,
    COMMAND_RAGDOLL,
    COMMAND_LIMB_CUE,
    COMMAND_REMOVE_BODY
} CommandKind;

// A command that runs once.
typedef struct ScriptCommand {
    uint64_t tick; // how many ticks run before it
    CommandKind kind;
    uint32_t order; // in which it was scheduled
    uint32_t index; // of the body, joint, character, prop, light or emitter in the scene
    union {
        keel_body_def body;    // its name is in the ScriptBody
        SceneJoint joint;      // owns its name
        SceneProp prop;        // its name is in the script's `names`, and its other texts are the model library's
        SceneLight light;      // likewise
        uint32_t late_emitter; // in the script's `emitters`
        uint32_t attachment;   // in the script's `attachments`
        SceneBodyChange change;
        ScenePush push;
        SceneFilter filter;
        keel_input input; // its action points into the script's `actions`
        bool is_limp;
        struct {
            ActionKind kind;
            const char *name; // in the script's `actions`, or NULL to leave a state
        } cue;                // a reaction, or a change of own state
        LimbCue limb_cue;     // its texts are in the script's `names`
    };
} ScriptCommand;

typedef struct ScriptForce {
    uint64_t first_tick, end_tick;
    ScenePush push;
} ScriptForce;

typedef struct ScriptPath {
    ScenePath path; // owns its points
    uint64_t first_tick;
    keel_vec3 angular_velocity;
} ScriptPath;

// One of the scene's bodies. A late one is added after tick 0.
typedef struct ScriptBody {
    keel_body body;      // as last known
    char *name;          // optional, but a late body always has one, by which a restored world finds it
    uint32_t shape_kind; // that it starts with
    bool is_late;
} ScriptBody;

typedef struct ScriptQuery {
    keel_query_def def;
    uint32_t ignore; // a body's index in the scene, or SCENE_NO_BODY
} ScriptQuery;

// Starts zeroed.
typedef struct Script {
    SceneOrigin origin;
    ARRAY(ScriptBody) scene_bodies; // in the scene's order
    ARRAY(ScriptCommand) commands;  // by tick, kind and order
    ARRAY(ScriptForce) forces;
    ARRAY(ScriptPath) paths;
    ARRAY(SceneEmitter) emitters; // on late bodies; their texts are in `names`
    SceneAttachments attachments; // what they point to is in `names`, or is the model library's
    TextList actions, names;
    ARRAY(ScriptQuery) queries;
    SceneAnswer *answers; // one for each query
} Script;

// Points a text, which may be NULL, to a copy in `names`.
bool script_keep_text(Script *script, const char **text);

// Call it once every command is in the list.
void script_sort(Script *script);
// The index of the first command at or after this tick.
uint32_t script_first_command(const Script *script, uint64_t tick);
// The body's index in the scene, or SCENE_NO_BODY.
uint32_t script_find_body(const Script *script, keel_body body);
void script_free(Script *script);
