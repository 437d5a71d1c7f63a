// Validates the public definitions of atlases, sprites and tile maps, for the API and the scene reader alike.
#pragma once

#include "keel/sprite.h"
#include "sprite/flipbook.h"

// These check values only: none looks up an atlas or a body. Errors start with the field's name.
bool draw_layer_check(int32_t layer);
bool sprite_def_check(const keel_sprite_def *def);
bool tile_map_def_check(const keel_tile_map_def *def, uint32_t dimensions);
bool pixel_camera_check(const keel_pixel_camera *camera, uint32_t dimensions);

// The items of `def->flipbooks` must have this version's size. The caller destroys the atlas and frees the books, even
// after a failure.
bool atlas_def_load(const keel_atlas_def *def, Atlas **atlas, Flipbooks *books);

// Like flipbooks_find, with an error that suggests the nearest name.
bool flipbooks_require(const Flipbooks *books, const char *name, FlipbookPair *pair);
// Whether the sprite has parallax, drifts or repeats.
bool sprite_def_is_backdrop(const keel_sprite_def *def);
