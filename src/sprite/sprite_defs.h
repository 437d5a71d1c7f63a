// The rules for the definitions of sprites and NPCs, shared by the API and the scene's reader, as in definitions.h.
#pragma once

#include "ai/npc_type.h"
#include "keel/keel.h"
#include "sprite/tile_map.h"

// None of these looks at an atlas, a body or a type.
bool sprite_def_check(const keel_sprite_def *def);
bool tile_map_def_check(const keel_tile_map_def *def, uint32_t dimensions);
bool pixel_camera_check(const keel_pixel_camera *camera, uint32_t dimensions);
bool npc_def_check(const keel_npc_def *def);

// The next two take lists whose items are of this Keel's size.
// The caller destroys the atlas and frees the books, even after a failure.
bool atlas_def_load(const keel_atlas_def *def, Atlas **atlas, Flipbooks *books);
TileMap *tile_map_def_build(const keel_tile_map_def *def, const Flipbooks *books);

// Like flipbooks_find, with an error that suggests the nearest name.
bool flipbooks_require(const Flipbooks *books, const char *name, FlipbookPair *pair);
// Whether it slides, drifts or repeats.
bool sprite_def_is_backdrop(const keel_sprite_def *def);
