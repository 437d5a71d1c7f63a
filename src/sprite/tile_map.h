// A grid of tiles, written as rows of characters, and the rectangles that its solid tiles merge into.
#pragma once

#include "sprite/flipbook.h"
#include "sprite/sprite.h"

typedef enum TileCollision { TILE_PASSABLE, TILE_SOLID, TILE_ONE_WAY } TileCollision;

// How a tile picks among the frames of its animation.
typedef enum TilePick {
    TILE_PICK_TIME,   // it plays them
    TILE_PICK_RANDOM, // each cell keeps one
    TILE_PICK_EDGES,  // frame 1 * above + 2 * right + 4 * below + 8 * left, counting the sides where the same tile does
                      // not go on; further sets of 16 are variants
} TilePick;

typedef struct TileDef {
    const char *symbol;    // one character, in UTF-8
    const char *animation; // NULL for a tile that is not drawn
    TileCollision collision;
    TilePick pick;
    Flipbook book; // for TILE_PICK_TIME; zeroed, it loops at the default pace
} TileDef;

typedef struct TileMapDef {
    const char *const *rows; // top first; a short row ends empty, and so are " " and "." unless the legend has them
    const TileDef *legend;
    uint32_t row_count, legend_count;
    float origin[2]; // m, the bottom left corner
    float tile_size; // m
} TileMapDef;

typedef struct Tile {
    uint32_t animation; // or SPRITE_NONE
    TileCollision collision;
    TilePick pick;
    Flipbook book;
} Tile;

typedef struct TileCollider {
    SpriteRect rect; // m; only the top of a one-way one stops anything
    TileCollision collision;
} TileCollider;

enum { TILE_MAP_MAX_TILES = 255, TILE_MAP_MAX_CELLS = 1 << 26 };

// It never changes once made.
typedef struct TileMap {
    const Atlas *atlas; // not owned
    int columns, rows;
    float origin[2], tile_size;
    uint8_t *cells; // indices into `tiles`, bottom row first; 0 is empty
    Tile tiles[TILE_MAP_MAX_TILES + 1];
    ARRAY(TileCollider) colliders;
} TileMap;

// Errors read "KEY: rule", where the key is a field of the definition.
TileMap *tile_map_create(const TileMapDef *def, const Atlas *atlas);
void tile_map_destroy(TileMap *map);

// The region that a cell shows at this time, or SPRITE_NONE. Rows count from the bottom.
uint32_t tile_map_region(const TileMap *map, int column, int row, double seconds);
// Neighbours' shared edges have the same bits.
SpriteRect tile_map_cell_rect(const TileMap *map, int column, int row);
// What is at a point, in m: an NPC looks for a ledge with it.
TileCollision tile_map_collision_at(const TileMap *map, float x, float y);

typedef struct TileRange {
    int first_column, end_column, first_row, end_row;
} TileRange;

// The cells that a rectangle touches.
TileRange tile_map_range(const TileMap *map, SpriteRect rect);

// A map as the renderer is given it.
typedef struct TileLayer {
    const TileMap *map;
    uint32_t atlas; // where the map's atlas is in the table
    float z;
    float lag[2]; // as a backdrop's
    uint32_t tint;
    int16_t layer;
} TileLayer;
