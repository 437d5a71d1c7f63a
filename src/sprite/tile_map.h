// A grid of tiles, written as rows of characters, and the box colliders that its solid tiles merge into.
#pragma once

#include "keel/sprite.h"
#include "sprite/flipbook.h"
#include "sprite/sprite.h"

typedef struct Tile {
    uint32_t animation; // or SPRITE_NONE
    keel_tile_collision collision;
    keel_tile_pick pick;
    Flipbook book; // for KEEL_PICK_TIME
} Tile;

typedef struct TileCollider {
    SpriteRect rect; // m; a one-way collider blocks only at its top edge
    keel_tile_collision collision;
} TileCollider;

enum { TILE_MAP_MAX_TILES = 255, TILE_MAP_MAX_CELLS = 1 << 26 };

// Immutable once created.
typedef struct TileMap {
    const Atlas *atlas; // not owned
    int columns, rows;
    float origin[2], tile_size;
    uint8_t *cells; // indices into `tiles`, bottom row first; 0 is empty
    Tile tiles[TILE_MAP_MAX_TILES + 1];
    ARRAY(TileCollider) colliders;
} TileMap;

// The legend's items must have this version's size. A short row is padded with empty cells. `books` is zeroed if there
// is no atlas. Errors read "KEY: rule", where the key is a field of the definition.
TileMap *tile_map_create(const keel_tile_map_def *def, const Flipbooks *books);
void tile_map_destroy(TileMap *map);

// The region that a cell shows at this time, or SPRITE_NONE. Rows count from the bottom.
uint32_t tile_map_region(const TileMap *map, int column, int row, double seconds);
// In metres. An edge that two cells share is bit-identical in both, so no gap shows.
SpriteRect tile_map_cell_rect(const TileMap *map, int column, int row);

typedef struct TileRange {
    int first_column, end_column, first_row, end_row;
} TileRange;

// The cells that a rectangle touches.
TileRange tile_map_range(const TileMap *map, SpriteRect rect);

// A tile map to draw.
typedef struct TileLayer {
    const TileMap *map;
    uint32_t atlas; // index into the renderer's atlas table
    float z;
    float lag[2]; // parallax, as in Backdrop
    uint32_t tint;
    int16_t layer;
} TileLayer;
