// A scene file as plain data, validated and ready to be added to a world.
#pragma once

#include "asset/rig/rig.h"
#include "base/layer_map.h"
#include "keel/keel.h"
#include "scene/limb_cue.h"
#include "scene/scenery/scenery.h"

// A character's complete input, from a given time until its next SceneInput.
typedef struct SceneInput {
    double at; // seconds
    keel_input input;
    uint32_t ragdoll;
    uint32_t named[KIND_COUNT]; // for each kind but actions: 1 plus an index in the character's `actions`, or 0
    LimbCue cues[CUE_KINDS];    // the scene owns their texts
} SceneInput;

// An action, a reaction or an own state that the inputs name. It is checked later, once the character's file is loaded.
typedef struct SceneAction {
    char *name;
    char *place; // of its first use, as "FILE:LINE: KEYS"
    ActionKind kind;
} SceneAction;

typedef struct SceneMorph {
    const char *name;
    const char *place; // as "FILE:LINE: KEYS"
    float weight;
} SceneMorph;

typedef struct SceneCharacter {
    keel_character_def def; // `model` is a shipped name, or a path that works from the current folder; no controller
    keel_controller controller; // from the character file, overridden by the scene's keys
    uint64_t controller_keys;   // the fields that the scene overrides; see def/controller.h
    keel_vec3 scale;
    uint32_t input_count, action_count, action_capacity;
    SceneInput *inputs;   // sorted by time, then by position in the file
    SceneAction *actions; // each input's `action` points to one of these names
    uint32_t morph_count;
    SceneMorph *morphs; // the scene owns them
    SceneAttachments attachments;
} SceneCharacter;

// The kind of a placeholder keel_shape, for geometry that only a world can build. `geometry` indexes Scene.shapes.
enum { SCENE_SHAPE_SOURCE = 0x100 };

typedef enum SceneShapeKind {
    SCENE_HULL,
    SCENE_MESH,
    SCENE_HEIGHT_FIELD,
    SCENE_CHAIN,
    SCENE_COMPOUND,
    SCENE_FITTED
} SceneShapeKind;

// The source data of such a shape. Fields that its kind does not use are 0.
typedef struct SceneShape {
    SceneShapeKind kind;
    char *place; // of its first use, as "FILE:LINE: KEYS"
    char *model; // for a hull, a mesh or a compound, instead of points or parts
    keel_vec3 *points;
    uint32_t *indices; // three for each triangle
    float *heights;
    keel_part *parts; // a part refers only to shapes earlier in Scene.shapes
    uint32_t point_count, triangle_count, columns, rows, part_count;
    float scale, spacing[2];
    bool loop, is_static_only;
    // A fitted shape is that of a body's model, which is this one of the scene's props.
    keel_fit fit;
    uint32_t fitted_prop;
    uint64_t fit_digest;
} SceneShape;

// The lifetime of a body that has "add_at" or "remove_at". Other bodies have none.
typedef struct SceneLifetime {
    uint32_t body;
    double add_at, remove_at; // seconds; the second may be infinite
} SceneLifetime;

// A scripted impulse or force on a body.
typedef struct ScenePush {
    uint32_t body;
    double at, until;                   // seconds; the second may be infinite
    keel_vec3 impulse, angular_impulse; // once
    keel_vec3 force, torque;            // on every tick before `until`
    keel_vec3 point;
    bool has_point, has_impulse, has_force;
} ScenePush;

// What a SceneBodyChange sets.
enum {
    CHANGE_TYPE = 1 << 0,
    CHANGE_SHAPE = 1 << 1,
    CHANGE_MASS = 1 << 2,
    CHANGE_CENTRE = 1 << 3,
    CHANGE_INERTIA = 1 << 4,
    CHANGE_LOCKS = 1 << 5,
    CHANGE_DAMPING = 1 << 6,
    CHANGE_GRAVITY = 1 << 7,
    CHANGE_FRICTION = 1 << 8,
    CHANGE_RESTITUTION = 1 << 9,
    CHANGE_ROLLING = 1 << 10,
    CHANGE_SURFACE = 1 << 11,
    CHANGE_GROUP = 1 << 12,
    CHANGE_LAYERS = 1 << 13,
    CHANGE_TARGET = 1 << 14
};

typedef struct SceneBodyChange {
    keel_body_def def; // its position and rotation are the target's
    uint32_t body, keys;
    double at;     // seconds
    float seconds; // to reach the target
} SceneBodyChange;

// A null index into Scene.bodies.
#define SCENE_NO_BODY UINT32_MAX

// A joint's complete settings, from a given time on.
typedef struct SceneJointChange {
    keel_joint_def def;
    double at; // seconds
} SceneJointChange;

typedef struct SceneJoint {
    keel_joint_def def; // without its bodies
    uint32_t bodies[2];
    uint32_t change_count;
    SceneJointChange *changes; // sorted by time; the scene owns them
} SceneJoint;

typedef struct SceneFilter {
    keel_filter def;          // without its body and character
    uint32_t body, character; // indices; a `character` of SCENE_NO_BODY means every character
} SceneFilter;

// The waypoints that a kinematic body follows.
typedef struct ScenePath {
    uint32_t body, point_count;
    keel_vec3 *points; // the first is the body's initial position
    float speed, wait; // m/s, and seconds of pause at each point
    bool loop, ease;
} ScenePath;

typedef struct SceneQuery {
    const char *name;   // optional
    keel_query_def def; // without the body that it ignores
    uint32_t ignore;
} SceneQuery;

typedef struct SceneNpcFile {
    char *path;
    struct NpcFile *file;
} SceneNpcFile;

typedef struct Scene {
    char *path;
    uint32_t dimensions;
    keel_vec3 gravity;
    float tick_rate, solver_rate;
    bool sleep;
    uint32_t body_count, character_count, shape_count, life_count, push_count, joint_count, query_count;
    uint32_t body_change_count, filter_count, path_count, npc_file_count, npc_count, owned_count;
    const char *layer_names[MAX_LAYERS]; // by bit; NULL for "default" and for unused bits
    keel_body_def *bodies;
    SceneCharacter *characters;
    SceneShape *shapes;            // deduplicated
    SceneLifetime *lives;          // sorted by body
    ScenePush *pushes;             // sorted by body
    SceneBodyChange *body_changes; // sorted by body, and then by time
    SceneJoint *joints;
    SceneQuery *queries;
    SceneFilter *filters;
    ScenePath *paths;
    SceneNpcFile *npc_files;
    keel_npc_def *npcs;
    struct SceneSprites *sprites; // see scene/sprites.h
    SceneScenery *scenery;
    void **owned; // the names and small arrays that all of the above point to
} Scene;

// Errors name the file, the place and the cause.
Scene *scene_load(const char *path);
// A character file's "attachments", as those of the one character of an otherwise empty scene.
Scene *scene_load_attachments(const char *character_name);
void scene_free(Scene *scene);
void scene_free_shape(SceneShape *source);
// Changes a character's model. Its controller becomes that model's, still overridden by the scene's keys.
bool scene_character_set_model(SceneCharacter *character, const char *model);
// A scene's default character, with no model yet.
SceneCharacter scene_character_start(uint32_t dimensions);
