// The readers behind scene_load. Each file has the key tables for one part of the format; load.c has the top level.
// A reader's comment gives the type that `out` points to.
#pragma once

#include "io/json_fields.h"
#include "scene/scene.h"
#include "scene/sprites.h"

struct lh_table;

// The names of the collision layers, by bit.
typedef struct SceneLayers {
    uint32_t count;
    char *names[MAX_LAYERS];
    char *places[MAX_LAYERS]; // where each was first used, as "FILE:LINE: KEYS"
    uint32_t occupied;        // a mask of the layers that hold a body or character
    bool is_declared;         // the scene lists them, so no more can be added
} SceneLayers;

// The state of one scene_load, which readers get from json_context.
typedef struct SceneReader {
    Scene *scene;
    // Hash tables from a name to its definition.
    struct lh_table *body_names, *character_names, *joint_names, *query_names;
    struct lh_table *shape_hashes; // from a hash of a shape's contents to its index
    struct {
        uint32_t shapes, lives, pushes, body_changes, filters, paths, owned;
    } capacity; // of the scene's arrays of these names
    SceneLayers layers;
    bool has_player;
    const char *last_model; // the last character file read, whose controller is cached below
    keel_controller last_controller;
} SceneReader;

// Appends an item to one of the scene's growing arrays. False if there is no memory.
#define SCENE_APPEND(reader, items, count, ...)                                                                        \
    (array_reserve(&(reader)->scene->items, &(reader)->capacity.items, (size_t)(reader)->scene->count + 1,             \
                   sizeof(__VA_ARGS__)) &&                                                                             \
     ((reader)->scene->items[(reader)->scene->count++] = (__VA_ARGS__), true))

static inline Scene *scene_of(const JsonValue *value) {
    return ((const SceneReader *)json_context(value))->scene;
}

static inline bool scene_is_flat(const JsonValue *value) {
    return scene_of(value)->dimensions == 2;
}

// values.c: small values, most of whose forms differ between 2D and 3D.
JsonReader scene_read_vector;           // keel_vec3
JsonReader scene_read_rotation;         // keel_quat
JsonReader scene_read_rotation_3d;      // the same, whatever the scene's dimensions
JsonReader scene_read_angular_vector;   // keel_vec3; in 2D, one number for z
JsonReader scene_read_angular_velocity; // keel_vec3, in rad/s
JsonReader scene_read_move;             // keel_vec3, along the ground
JsonReader scene_read_time;             // double, in seconds
JsonReader scene_read_body_name;        // uint32_t, the body's index, or SCENE_NO_BODY for null
JsonReader scene_read_text;             // const char *, which the scene owns
JsonReader scene_read_file_path;        // the same, for an existing file, resolved against the scene's path
// Reads a definition's name, which may be null, and enters it in `taken`. A duplicate gets a warning and is dropped.
bool scene_read_name(const JsonValue *value, struct lh_table *taken, const void *def, const char **name);
// Finds the definition that scene_read_name entered. `kind`, such as "body", is for the error.
bool scene_find_name(const JsonValue *value, struct lh_table *names, const char *kind, void **def);
// Hands memory to the scene to free, even on failure. Fails for NULL.
bool scene_own(const JsonValue *value, void *memory);

// layers.c: collision layers.
JsonReader scene_declare_layers;  // unused
JsonReader scene_read_own_layers; // uint32_t, a mask of the layers that a body is in
JsonReader scene_read_layers;     // uint32_t, any other mask
// Warns of layers that are named but hold no body. If the scene declares no layers, that is the only sign of a typo.
void scene_check_layers(const SceneLayers *layers);

// shape_source.c: each fills a SceneShape.
JsonReader scene_read_hull, scene_read_polygon, scene_read_mesh, scene_read_height_field, scene_read_chain;
// A shape's model is either a path, or an object with "model" and "scale".
bool scene_is_shape_model(const JsonValue *value);
bool scene_read_shape_model(const JsonValue *value, SceneShape *source);

// shape_table.c. Takes ownership of the source, even on failure, and gives its placeholder shape.
bool scene_intern_shape(const JsonValue *value, SceneShape *source, keel_shape *shape);
// The source of a placeholder. NULL for a primitive.
const SceneShape *scene_shape_source(const Scene *scene, const keel_shape *shape);

JsonReader scene_read_shape;                                             // keel_shape
JsonReader scene_read_body;                                              // keel_body_def
JsonReader scene_read_joint;                                             // SceneJoint
JsonReader scene_read_query;                                             // SceneQuery
JsonReader scene_read_character;                                         // SceneCharacter
JsonReader scene_read_inputs;                                            // SceneCharacter
JsonReader scene_read_power, scene_read_turn, scene_read_character_push; // LimbCue

JsonReader scene_read_npc_files; // Scene
JsonReader scene_read_npc;       // keel_npc_def

// These add to the Scene.
JsonReader scene_read_filter, scene_read_atlas, scene_read_sprite, scene_read_tile_map, scene_read_pixel_camera;
// A body's keys that add to the scene's other lists. `body` is its index.
bool scene_read_pushes(const JsonValue *list, uint32_t body);
bool scene_read_surface(const JsonValue *value, uint32_t body);
bool scene_read_path(const JsonValue *value, uint32_t body, const keel_body_def *def);
bool scene_read_body_sprite(const JsonValue *value, uint32_t body);

// scenery/: props, lights, emitters, the sky and the camera. The first five add to the Scene.
JsonReader scene_read_prop, scene_read_light, scene_read_emitter, scene_read_sky, scene_read_camera;
JsonReader scene_read_point;          // keel_vec3; in 2D it may have a third number, for its depth
JsonReader scene_read_character_name; // uint32_t, the character's index, from its name or from that index
JsonReader scene_read_prop_scale;     // keel_vec3
JsonReader scene_read_attachments;    // SceneCharacter
bool scene_read_attachment_deed(const JsonValue *value, AttachmentDeed deed, double at, SceneCharacter *character);
bool scene_read_body_prop(const JsonValue *value, uint32_t body);
bool scene_read_body_light(const JsonValue *value, uint32_t body);
bool scene_read_body_emitter(const JsonValue *value, uint32_t body);
// A body's "model". The caller adds it to the scene, before any other prop.
bool scene_read_worn_prop(const JsonValue *value, uint32_t body, SceneProp *prop);
bool scene_fit_shape(const JsonValue *value, const SceneProp *prop, keel_fit fit, keel_shape *shape);
// The keys of a struct that has a `def` with a keel_parent, and a SceneParent called `parent`.
#define SCENE_PARENT_FIELDS(Type)                                                                                      \
    {"body", scene_read_body_name, .offset = offsetof(Type, parent.body)},                                             \
        {"character", scene_read_character_name, .offset = offsetof(Type, parent.character)}, {                        \
        "bone", scene_read_text, .offset = offsetof(Type, def.parent.bone)                                             \
    }
// Gives a copy of the definition ids that stand in for the parent's, so that it can be checked.
bool scene_parent_check(const JsonValue *value, SceneParent parent, keel_parent *stand_in);
// `positions` is that member of `value`, and must be a list.
bool scene_positions_check(const JsonValue *value, const JsonValue *positions);

// atlas.c: helpers for sprites and tile maps.
// The default for a missing "atlas" key: the first atlas that has the animation.
keel_atlas scene_atlas_with(const SceneSprites *sprites, const char *animation);
JsonReader scene_read_atlas_name; // keel_atlas
JsonReader scene_read_draw_layer; // int32_t
JsonReader scene_read_pair;       // float[2], from two numbers, or one for both
JsonReader scene_read_tint;       // uint32_t, from "#rrggbb" or "#rrggbbaa"
