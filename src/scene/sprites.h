// A scene's atlases, sprites and tile maps. Their files have been read, and their animation names checked.
#pragma once

#include "sprite/sprite_defs.h"

typedef struct SceneAtlas {
    keel_atlas_def def;
    const char *name;
    Atlas *atlas;
    Flipbooks books;
} SceneAtlas;

typedef struct SceneSprite {
    keel_sprite_def def; // without its body
    uint32_t body;       // or SCENE_NO_BODY
} SceneSprite;

// In the definitions, an atlas's id is its index in `atlases`, plus 1.
typedef struct SceneSprites {
    ARRAY(SceneAtlas) atlases;
    ARRAY(SceneSprite) sprites;
    ARRAY(keel_tile_map_def) tile_maps;
    keel_pixel_camera camera; // its size is 0 if there is none
} SceneSprites;
