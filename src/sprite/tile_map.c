#include "sprite/tile_map.h"

#include "sprite/random.h"

#include <math.h>
#include <string.h>

enum { EDGE_FRAMES = 16 };

static int symbol_length(const char *at) {
    int length = *at != '\0';
    while (length && ((unsigned char)at[length] & 0xC0) == 0x80) {
        length++;
    }
    return length;
}

// An index into the map's tiles, or 0.
static uint32_t find_symbol(const TileDef *legend, uint32_t count, const char *at) {
    size_t length = (size_t)symbol_length(at);
    for (uint32_t i = 0; i < count; i++) {
        if (strncmp(legend[i].symbol, at, length) == 0 && !legend[i].symbol[length]) {
            return i + 1;
        }
    }
    return 0;
}

static bool read_tile(TileMap *map, const TileDef *legend, uint32_t index) {
    const TileDef *def = &legend[index];
    if (!def->symbol[0] || def->symbol[symbol_length(def->symbol)] || find_symbol(legend, index, def->symbol)) {
        return FAIL("a symbol must be one character, and used once");
    }
    Tile *tile = &map->tiles[index + 1];
    *tile = (Tile){SPRITE_NONE, def->collision, def->pick, def->book};
    if (!(def->book.frame_duration > 0)) {
        tile->book = (Flipbook){DEFAULT_FRAME_DURATION, PLAY_LOOP};
    }
    if (!def->animation) {
        return true;
    }
    if (!(map->atlas ? atlas_require(map->atlas, def->animation, &tile->animation) : FAIL("there is no atlas"))) {
        return false;
    }
    uint32_t count = map->atlas->animations.items[tile->animation].count;
    return def->pick != TILE_PICK_EDGES || count % EDGE_FRAMES == 0 ||
           FAIL("picking by edges needs %d frames, or a multiple, and \"%s\" has %u", EDGE_FRAMES, def->animation,
                count);
}

static bool read_legend(TileMap *map, const TileMapDef *def) {
    if (def->legend_count > TILE_MAP_MAX_TILES) {
        return FAIL("legend: it has %u tiles, and the limit is %d", def->legend_count, TILE_MAP_MAX_TILES);
    }
    map->tiles[0].animation = SPRITE_NONE;
    for (uint32_t i = 0; i < def->legend_count; i++) {
        if (!read_tile(map, def->legend, i)) {
            return FAIL_IN("legend: \"%s\"", def->legend[i].symbol);
        }
    }
    return true;
}

static bool read_rows(TileMap *map, const TileMapDef *def) {
    size_t columns = 0;
    for (uint32_t row = 0; row < def->row_count; row++) {
        size_t length = 0;
        for (const char *at = def->rows[row]; *at; at += symbol_length(at)) {
            length++;
        }
        columns = MAX(columns, length);
    }
    if (MAX(columns, 1) * def->row_count > TILE_MAP_MAX_CELLS) {
        return FAIL("rows: %zu by %u is over the limit of %d cells", columns, def->row_count, TILE_MAP_MAX_CELLS);
    }
    map->columns = (int)columns;
    map->rows = (int)def->row_count;
    map->cells = allocate(def->row_count * columns, 1);
    for (uint32_t row = 0; map->cells && row < def->row_count; row++) {
        uint8_t *cells = map->cells + (def->row_count - 1 - row) * columns;
        uint32_t column = 0;
        for (const char *at = def->rows[row]; *at; at += symbol_length(at), column++) {
            cells[column] = (uint8_t)find_symbol(def->legend, def->legend_count, at);
            if (!cells[column] && *at != ' ' && *at != '.') {
                return FAIL("rows: \"%.*s\", in row %u and column %u, is not in the legend", symbol_length(at), at,
                            row + 1, column + 1);
            }
        }
    }
    return map->cells != NULL;
}

static uint8_t cell_at(const TileMap *map, int column, int row) {
    bool is_inside = column >= 0 && row >= 0 && column < map->columns && row < map->rows;
    return is_inside ? map->cells[row * map->columns + column] : 0;
}

static TileCollision collision_of(const TileMap *map, int column, int row) {
    return map->tiles[cell_at(map, column, row)].collision;
}

// Whole runs along a row come first, so that a floor has no seam. A run then joins an equal one below it.
static bool merge_colliders(TileMap *map) {
    uint32_t *latest = NEW(uint32_t, (size_t)map->columns); // 1 + the collider that last began at each column
    bool ok = latest != NULL;
    for (int row = 0; ok && row < map->rows; row++) {
        for (int first = 0, end = 0; ok && first < map->columns; first = end) {
            TileCollider run = {tile_map_cell_rect(map, first, row), collision_of(map, first, row)};
            while (end < map->columns && collision_of(map, end, row) == run.collision) {
                end++;
            }
            run.rect.right = tile_map_cell_rect(map, end, row).left;
            TileCollider *below = latest[first] ? &map->colliders.items[latest[first] - 1] : NULL;
            if (below && run.collision == TILE_SOLID && below->collision == TILE_SOLID &&
                below->rect.right == run.rect.right && below->rect.top == run.rect.bottom) {
                below->rect.top = run.rect.top;
            } else if (run.collision != TILE_PASSABLE) {
                ok = ARRAY_PUSH(map->colliders, run);
                latest[first] = map->colliders.count;
            }
        }
    }
    free(latest);
    return ok;
}

TileMap *tile_map_create(const TileMapDef *def, const Atlas *atlas) {
    TileMap *map = NEW(TileMap, 1);
    if (!map) {
        return NULL;
    }
    *map = (TileMap){atlas, .origin = {def->origin[0], def->origin[1]}, .tile_size = def->tile_size};
    if (!((def->tile_size > 0 && isfinite(def->tile_size)) || FAIL("tile_size: must be above 0")) ||
        !read_legend(map, def) || !read_rows(map, def) || !merge_colliders(map)) {
        tile_map_destroy(map);
        return NULL;
    }
    return map;
}

void tile_map_destroy(TileMap *map) {
    if (map) {
        free(map->colliders.items);
        free(map->cells);
        free(map);
    }
}

// The ground goes on below the map, but not above it or beside it.
static uint32_t open_sides(const TileMap *map, int column, int row) {
    uint8_t own = cell_at(map, column, row);
    return (uint32_t)((cell_at(map, column, row + 1) != own) + 2 * (cell_at(map, column + 1, row) != own) +
                      4 * (cell_at(map, column, row - 1) != own && row > 0) +
                      8 * (cell_at(map, column - 1, row) != own));
}

uint32_t tile_map_region(const TileMap *map, int column, int row, double seconds) {
    const Tile *tile = &map->tiles[cell_at(map, column, row)];
    if (tile->animation == SPRITE_NONE) {
        return SPRITE_NONE;
    }
    uint32_t count = map->atlas->animations.items[tile->animation].count;
    uint32_t draw = sprite_mix((uint32_t)column, (uint32_t)row), frame = draw % count;
    if (tile->pick == TILE_PICK_TIME) {
        frame = play_mode_frame(tile->book.mode, count, seconds / tile->book.frame_duration, draw);
    } else if (tile->pick == TILE_PICK_EDGES) {
        frame += open_sides(map, column, row) - frame % EDGE_FRAMES;
    }
    return atlas_frame(map->atlas, tile->animation, frame);
}

static float grid_line(const TileMap *map, int axis, int line) {
    return (float)(map->origin[axis] + (double)map->tile_size * line);
}

SpriteRect tile_map_cell_rect(const TileMap *map, int column, int row) {
    return (SpriteRect){grid_line(map, 0, column), grid_line(map, 1, row), grid_line(map, 0, column + 1),
                        grid_line(map, 1, row + 1)};
}

// From -1, for anything before the map, to `count`.
static int cell_along(const TileMap *map, int axis, float place, int count) {
    return (int)fminf(fmaxf(floorf((place - map->origin[axis]) / map->tile_size), -1), (float)count);
}

TileCollision tile_map_collision_at(const TileMap *map, float x, float y) {
    return collision_of(map, cell_along(map, 0, x, map->columns), cell_along(map, 1, y, map->rows));
}

TileRange tile_map_range(const TileMap *map, SpriteRect rect) {
    TileRange range = {cell_along(map, 0, rect.left, map->columns), cell_along(map, 0, rect.right, map->columns) + 1,
                       cell_along(map, 1, rect.bottom, map->rows), cell_along(map, 1, rect.top, map->rows) + 1};
    return (TileRange){MAX(range.first_column, 0), MIN(range.end_column, map->columns), MAX(range.first_row, 0),
                       MIN(range.end_row, map->rows)};
}
