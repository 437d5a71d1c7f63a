// The sprites of a snapshot. Its atlases and tile maps are valid until the world is destroyed.
#pragma once

#include "keel/sprite.h"
#include "sprite/tile_map.h"

typedef struct SnapshotSprite {
    Sprite sprite;   // with a body, it is relative to that body's pose
    uint32_t serial; // 0 for a free slot; changes at a teleport, to prevent interpolation
    uint32_t body;   // into the poses; 0 for none
    // In 3D, the camera decides which side of an NPC is seen. `sprite` is then its right side, and these give its left.
    float heading[2]; // along x and z; 0 for anything else
    uint32_t left_region, left_flips;
} SnapshotSprite;

enum { LIST_OF_SPRITES, LIST_OF_NPCS, SPRITE_LISTS };

typedef struct SnapshotSprites {
    uint32_t atlas_count, tile_count, backdrop_count, counts[SPRITE_LISTS];
    const Atlas *const *atlases;
    const SnapshotSprite *lists[SPRITE_LISTS]; // a sprite keeps its index from tick to tick
    const TileLayer *tiles;
    const Backdrop *backdrops;
    keel_pixel_camera camera; // its size is 0 if there is none
    bool is_top_down;
} SnapshotSprites;
