// The readers behind scene_load. Each file holds the tables for one part of the format.
#pragma once

#include "io/json_fields.h"
#include "scene/scene.h"

struct lh_table;

enum { MAX_LAYERS = 32 };

// The names of the collision layers, by bit.
typedef struct SceneLayers {
    uint32_t count;
    char *names[MAX_LAYERS];
    char *places[MAX_LAYERS]; // of each one's first use
    uint32_t inhabited;       // those that some body is in
    bool is_declared;         // the scene lists them, so no more can be added
} SceneLayers;

// What json_context gives these readers.
typedef struct SceneReader {
    Scene *scene;
    // From a name to the definition that has it.
    struct lh_table *body_names, *character_names, *joint_names, *query_names;
    struct lh_table *shape_digests; // the scene's shapes, by their contents
    uint32_t shape_capacity, life_capacity, push_capacity, filter_capacity, path_capacity;
    SceneLayers layers;
    bool has_player;
    const char *last_model; // of a character, and the controller that its file gives
    keel_controller last_controller;
} SceneReader;

static inline Scene *scene_of(const JsonValue *value) {
    return ((const SceneReader *)json_context(value))->scene;
}

static inline bool scene_is_flat(const JsonValue *value) {
    return scene_of(value)->dimensions == 2;
}

// scene_values.c: everything whose form depends on the number of dimensions, and other small values.
JsonReader scene_read_vector;           // keel_vec3
JsonReader scene_read_rotation;         // keel_quat
JsonReader scene_read_turn;             // keel_vec3, of which two dimensions give only z
JsonReader scene_read_angular_velocity; // keel_vec3, in rad/s
JsonReader scene_read_move;             // keel_vec3, along the ground
JsonReader scene_read_time;             // double, in seconds
JsonReader scene_read_body_name;        // uint32_t, the body's index, or SCENE_NO_BODY for null

// Reads a name, which may be null, into a definition's `name`. One that is taken gets a warning and is dropped.
bool scene_read_name(const JsonValue *value, struct lh_table *taken, const void *def, const char **name);

JsonReader scene_declare_layers;  // nothing
JsonReader scene_read_own_layers; // uint32_t, for the layers that a body is in
JsonReader scene_read_layers;     // uint32_t
// Warns of layers that were named but hold no body, which is how a misspelling shows when the scene lists none.
void scene_check_layers(const SceneLayers *layers);
void scene_free_layers(SceneLayers *layers);

// scene_sources.c: each fills a SceneShape.
JsonReader scene_read_hull, scene_read_polygon, scene_read_mesh, scene_read_height_field, scene_read_chain;

// scene_shape_set.c. Takes the source, even on failure, and gives the shape that stands for it.
bool scene_keep_shape(const JsonValue *value, SceneShape *source, keel_shape *shape);
void scene_free_shape(SceneShape *source);
// NULL for a box, sphere or capsule.
const SceneShape *scene_shape_source(const Scene *scene, const keel_shape *shape);

JsonReader scene_read_shape;     // keel_shape
JsonReader scene_read_body;      // keel_body_def
JsonReader scene_read_joint;     // SceneJoint
JsonReader scene_read_query;     // SceneQuery
JsonReader scene_read_character; // SceneCharacter
JsonReader scene_read_inputs;    // SceneCharacter
// Adds a list of pushes on one body to the scene.
bool scene_read_pushes(const JsonValue *list, uint32_t body);
void scene_free_character(SceneCharacter *character);
// scene_filter.c: the scene's own list, and one body's "surface".
JsonReader scene_read_filters;
bool scene_read_surface(const JsonValue *value, uint32_t body);
bool scene_read_path(const JsonValue *value, uint32_t body, const keel_body_def *def);
