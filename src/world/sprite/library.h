// The atlases, tile maps and NPC files that a world has loaded. Nothing leaves it, and a restored world shares it, so
// snapshots can point into it and users' tasks outlive a restore.
#pragma once

#include "ai/npc_type.h"
#include "base/bytes.h"
#include "sprite/sprite_defs.h"
#include "sprite/tile_map.h"

// A definition as bytes: what a save holds, and what tells two loads to be the same.
typedef struct Recipe {
    char *bytes;
    size_t size;
} Recipe;

typedef struct Sheet {
    Recipe recipe;
    Atlas *atlas;
    Flipbooks books;
    float pixels_per_metre;
    uint32_t drawn; // its place in the library's `atlases`
} Sheet;

typedef struct Tiling {
    Recipe recipe;
    uint32_t sheet; // or SPRITE_NONE
    TileMap *map;
} Tiling;

typedef struct Bestiary {
    char *path;
    NpcFile *file;
    uint32_t first_drawn;
} Bestiary;

typedef struct SpriteLibrary {
    uint32_t owners;
    ARRAY(Sheet) sheets; // a keel_atlas is a place plus 1
    ARRAY(Tiling) tilings;
    ARRAY(Bestiary) bestiaries;
    ARRAY(const Atlas *) atlases; // all of them, as the renderer numbers them
    ARRAY(void *) user_tasks;
} SpriteLibrary;

// Frees it when its last owner lets go.
void library_release(SpriteLibrary *library);

// These load what is new, and give its place. The last sets the last error for an id that is not an atlas's.
bool library_add_sheet(SpriteLibrary *library, const keel_atlas_def *def, uint32_t *sheet);
bool library_add_tiling(SpriteLibrary *library, const keel_tile_map_def *def, uint32_t sheet, uint32_t *tiling);
bool library_add_bestiary(SpriteLibrary *library, const char *path, uint32_t *bestiary);
bool library_find_sheet(const SpriteLibrary *library, keel_atlas atlas, uint32_t *sheet);

// The same from saved recipes.
bool library_load_sheet(SpriteLibrary *library, ByteReader recipe, uint32_t *sheet);
bool library_load_tiling(SpriteLibrary *library, ByteReader recipe, uint32_t sheet, uint32_t *tiling);

// In the latest file that has it. NULL, with an error that suggests the nearest name, if none does.
NpcType *library_find_type(const SpriteLibrary *library, const char *name, uint32_t *bestiary);
