// The atlases and tile maps that a world has loaded. A restored world shares its predecessor's library. Atlases are
// never removed, so snapshots can point to them; a tile map lasts while a world or a snapshot uses it.
#pragma once

#include "base/bytes.h"
#include "sprite/sprite_defs.h"
#include "sprite/tile_map.h"

typedef struct LoadedAtlas {
    ByteReader packed; // its serialised definition, owned: saves store it, and it identifies a repeated load
    Atlas *atlas;
    Flipbooks books;
    float pixels_per_metre;
    uint32_t draw_index; // in SpriteLibrary.draw_table
} LoadedAtlas;

typedef struct LoadedTileMap {
    ByteReader packed; // as an atlas's
    uint32_t atlas;    // index in the library, or SPRITE_NONE
    TileMap *map;
    _Atomic uint32_t users; // including the library
} LoadedTileMap;

typedef struct SpriteLibrary {
    uint32_t references;
    ARRAY(LoadedAtlas) atlases; // a keel_atlas is an index plus 1
    ARRAY(LoadedTileMap *) tile_maps;
    // The table that Sprite.atlas indexes. Other systems append atlases that they own and keep for as long.
    ARRAY(const Atlas *) draw_table;
} SpriteLibrary;

// Drops a reference, and frees the library with the last.
void sprite_library_release(SpriteLibrary *library);
// Gives an atlas's index, or an error for an id that is not an atlas's.
bool sprite_library_find_atlas(const SpriteLibrary *library, keel_atlas id, uint32_t *atlas);

// Gives a definition's index, and loads it first if it is new.
bool sprite_library_add_atlas(SpriteLibrary *library, const keel_atlas_def *def, uint32_t *atlas);
// The same, from a serialised definition.
bool sprite_library_load_atlas(SpriteLibrary *library, ByteReader packed, uint32_t *atlas);

// Likewise for tile maps. The caller becomes a user of the result, which is NULL on failure.
LoadedTileMap *sprite_library_add_tile_map(SpriteLibrary *library, const keel_tile_map_def *def, uint32_t atlas);
LoadedTileMap *sprite_library_load_tile_map(SpriteLibrary *library, ByteReader packed, uint32_t atlas);
// Ends a use, on any thread. The tile map may be NULL.
void loaded_tile_map_release(LoadedTileMap *tile_map);
// Frees the tile maps that only the library has.
void sprite_library_prune(SpriteLibrary *library);
