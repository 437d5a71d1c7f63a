// A scene's atlases, sprites, tile maps and NPCs. Their files have been read, and every name in them has been checked.
#pragma once

#include "io/json.h"
#include "scene/scene.h"
#include "sprite/sprite_defs.h"

typedef struct SceneAtlas {
    keel_atlas_def def;
    const char *name;
    Atlas *atlas;
    Flipbooks books;
} SceneAtlas;

// In these two, the atlas is a place in the scene's list, plus 1.
typedef struct SceneSprite {
    keel_sprite_def def; // without its body
    uint32_t body;       // or SCENE_NO_BODY
} SceneSprite;

typedef struct SceneNpcFile {
    const char *path;
    NpcFile *file;
} SceneNpcFile;

struct SceneSprites {
    ARRAY(SceneAtlas) atlases;
    ARRAY(SceneSprite) sprites;
    ARRAY(keel_tile_map_def) tile_maps;
    ARRAY(SceneNpcFile) npc_files;
    ARRAY(keel_npc_def) npcs;
    keel_pixel_camera camera; // its size is 0 if there is none
    ARRAY(void *) kept;       // the texts and lists that the definitions point to
};

void scene_free_sprites(SceneSprites *sprites);

// The scene's keys. None uses `out`.
JsonReader scene_read_atlases, scene_read_sprites, scene_read_tile_maps, scene_read_pixel_camera;
JsonReader scene_read_npc_files, scene_read_npcs;
// A body's "sprite".
bool scene_read_body_sprite(const JsonValue *value, uint32_t body);

// ---- For those readers ----

SceneSprites *scene_sprites_of(const JsonValue *value);
// The scene takes the memory, even on failure. NULL fails.
bool scene_keep(const JsonValue *value, void *memory);
// Runs the reader on each item of a list.
bool scene_read_each(const JsonValue *list, JsonReader *read);
// With no "atlas" key, something is drawn from the first atlas that has its animation.
keel_atlas scene_atlas_with(const SceneSprites *sprites, const char *animation);
JsonReader scene_read_text;       // const char *, which the scene keeps
JsonReader scene_read_path_text;  // the same, for a path relative to the scene
JsonReader scene_read_atlas_name; // keel_atlas
JsonReader scene_read_draw_layer; // int32_t
JsonReader scene_read_pair;       // float[2], from two numbers, or one for both
JsonReader scene_read_tint;       // uint32_t, from "#rrggbb" or "#rrggbbaa"
