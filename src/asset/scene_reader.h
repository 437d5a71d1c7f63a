// The readers behind scene_load. Each file holds the tables for one part of the format.
#pragma once

#include "asset/scene.h"
#include "base/json_fields.h"

struct lh_table;

// What json_context gives these readers.
typedef struct SceneReader {
    uint32_t dimensions;
    // From a name to the definition that has it.
    struct lh_table *body_names, *character_names;
    bool has_player;
} SceneReader;

// scene_values.c: everything whose form depends on the number of dimensions.
JsonReader scene_read_vector;           // keel_vec3
JsonReader scene_read_rotation;         // keel_quat
JsonReader scene_read_angular_velocity; // keel_vec3, in rad/s
JsonReader scene_read_move;             // keel_vec3, along the ground

// Reads a name, which may be null, into a definition's `name`. One that is taken gets a warning and is dropped.
bool scene_read_name(const JsonValue *value, struct lh_table *taken, const void *def, const char **name);

JsonReader scene_read_shape;     // keel_shape
JsonReader scene_read_body;      // keel_body_def
JsonReader scene_read_character; // SceneCharacter
JsonReader scene_read_inputs;    // SceneCharacter
