// A scene file as plain data, checked and ready to be added to a world.
#pragma once

#include "keel/keel.h"

// The whole state of the controls from a moment on.
typedef struct SceneInput {
    double at; // seconds
    keel_input input;
    uint32_t ragdoll;
} SceneInput;

// Only the character's own file knows whether it has the action.
typedef struct SceneAction {
    char *name;
    char *place; // of its first use, as "FILE:LINE: KEYS"
} SceneAction;

typedef struct SceneCharacter {
    keel_character_def def; // `model` is a shipped name, or a path that works from the current folder; no controller
    keel_controller controller; // its character file's, under the scene's own keys
    uint64_t controller_keys;   // those, as controller_keys gives them
    keel_vec3 scale;
    uint32_t input_count, action_count, action_capacity;
    SceneInput *inputs;   // in order of time, and of the file where times are equal
    SceneAction *actions; // the inputs' names for them point here
} SceneCharacter;

// A keel_shape of this kind stands for one that only a world can make. Its `geometry` is an index into Scene.shapes.
enum { SCENE_SHAPE_SOURCE = 0x100 };

typedef enum SceneShapeKind { SCENE_HULL, SCENE_MESH, SCENE_HEIGHT_FIELD, SCENE_CHAIN, SCENE_COMPOUND } SceneShapeKind;

// What a shape is made from. Whatever its kind does not use is 0.
typedef struct SceneShape {
    SceneShapeKind kind;
    char *place; // of its first use, as "FILE:LINE: KEYS"
    char *model; // for a hull or a mesh, instead of points
    keel_vec3 *points;
    uint32_t *indices; // three a triangle
    float *heights;
    keel_part *parts; // they name only earlier sources
    uint32_t point_count, triangle_count, columns, rows, part_count;
    float scale, spacing[2];
    bool loop, is_static_only;
} SceneShape;

// Only bodies that come late or leave have one.
typedef struct SceneLife {
    uint32_t body;
    double add_at, remove_at; // seconds; the second may be infinite
} SceneLife;

typedef struct ScenePush {
    uint32_t body;
    double at, until;                   // seconds; the second may be infinite
    keel_vec3 impulse, angular_impulse; // once
    keel_vec3 force, torque;            // on every tick before `until`
    keel_vec3 point;
    bool has_point, is_sudden, is_lasting;
} ScenePush;

// In place of a body's index.
#define SCENE_NO_BODY UINT32_MAX

typedef struct SceneJoint {
    keel_joint_def def; // without its bodies
    uint32_t bodies[2];
} SceneJoint;

typedef struct SceneFilter {
    keel_filter def;          // without its body and character
    uint32_t body, character; // the second is SCENE_NO_BODY for all
} SceneFilter;

// The way that a kinematic body goes.
typedef struct ScenePath {
    uint32_t body, point_count;
    keel_vec3 *points; // the first is where it starts
    float speed, wait; // m/s, and s at each point
    bool loop, ease;
} ScenePath;

typedef struct SceneQuery {
    const char *name;   // optional
    keel_query_def def; // without the body that it ignores
    uint32_t ignore;
} SceneQuery;

typedef struct SceneSprites SceneSprites; // in scene_sprites.h

typedef struct Scene {
    char *path;
    uint32_t dimensions;
    keel_vec3 gravity;
    float tick_rate, solver_rate;
    bool sleep;
    uint32_t body_count, character_count, shape_count, life_count, push_count, joint_count, query_count;
    uint32_t filter_count, path_count;
    keel_body_def *bodies;
    SceneCharacter *characters;
    SceneShape *shapes; // no two are alike
    SceneLife *lives;   // in order of body
    ScenePush *pushes;  // likewise
    SceneJoint *joints;
    SceneQuery *queries;
    SceneFilter *filters;
    ScenePath *paths;
    SceneSprites *sprites;
} Scene;

// Errors name the file, the place and the cause.
Scene *scene_load(const char *path);
void scene_free(Scene *scene);
// Gives one of its characters another model, and with it that one's controller under the scene's own keys.
bool scene_character_set_model(SceneCharacter *character, const char *model);
// A character as a scene has it by default, with no model yet.
SceneCharacter scene_character_start(uint32_t dimensions);
