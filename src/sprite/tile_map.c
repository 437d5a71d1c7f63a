// Builds a tile map, merges its colliders, and picks each cell's frame.
#include "sprite/tile_map.h"

#include "io/text.h"
#include "sprite/random.h"

#include <math.h>
#include <string.h>

enum { EDGE_FRAMES = 16 };

// Bytes in the UTF-8 character at `at`.
static int symbol_length(const char *at) {
    const char *end = at;
    return text_next_character(&end) ? (int)(end - at) : 0;
}

// An index into the map's tiles, or 0.
static uint32_t find_symbol(const keel_tile *legend, uint32_t count, const char *at) {
    size_t length = (size_t)symbol_length(at);
    for (uint32_t i = 0; i < count; i++) {
        if (strncmp(legend[i].symbol, at, length) == 0 && !legend[i].symbol[length]) {
            return i + 1;
        }
    }
    return 0;
}

static bool read_tile(TileMap *map, const Flipbooks *books, const keel_tile *legend, uint32_t index) {
    const keel_tile *def = &legend[index];
    if (!def->symbol[0] || def->symbol[symbol_length(def->symbol)] || find_symbol(legend, index, def->symbol)) {
        return FAIL("a symbol must be one character, and used once");
    }
    Tile *tile = &map->tiles[index + 1];
    *tile = (Tile){SPRITE_NONE, def->collision, def->pick, .book = {0}};
    if (!def->animation) {
        return true;
    }
    if (!(map->atlas ? atlas_require(map->atlas, def->animation, &tile->animation) : FAIL("there is no atlas"))) {
        return false;
    }
    tile->book = books->books[tile->animation];
    uint32_t count = map->atlas->animations.items[tile->animation].count;
    return def->pick != KEEL_PICK_EDGES || count % EDGE_FRAMES == 0 ||
           FAIL("picking by edges needs %d frames, or a multiple, and \"%s\" has %u", EDGE_FRAMES, def->animation,
                count);
}

static bool read_legend(TileMap *map, const Flipbooks *books, const keel_tile_map_def *def) {
    if (def->legend_count > TILE_MAP_MAX_TILES) {
        return FAIL("legend: it has %u tiles, and the limit is %d", def->legend_count, TILE_MAP_MAX_TILES);
    }
    map->tiles[0].animation = SPRITE_NONE;
    for (uint32_t i = 0; i < def->legend_count; i++) {
        const keel_tile *tile = &def->legend[i];
        if (!tile->symbol || (unsigned)tile->collision > KEEL_TILE_ONE_WAY || (unsigned)tile->pick > KEEL_PICK_EDGES) {
            return FAIL("legend: each tile needs a symbol, a keel_tile_collision and a keel_tile_pick");
        }
        if (!read_tile(map, books, def->legend, i)) {
            return FAIL_IN("legend: \"%s\"", tile->symbol);
        }
    }
    return true;
}

static bool read_rows(TileMap *map, const keel_tile_map_def *def) {
    size_t columns = 0;
    for (uint32_t row = 0; row < def->row_count; row++) {
        if (!def->rows[row]) {
            return FAIL("rows: row %u is NULL", row + 1);
        }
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

static keel_tile_collision collision_of(const TileMap *map, int column, int row) {
    return map->tiles[cell_at(map, column, row)].collision;
}

// Greedy merging. Horizontal runs come first, so that a floor has no internal edges. A solid run then extends the
// collider below it, if both span the same columns.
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
            if (below && run.collision == KEEL_TILE_SOLID && below->collision == KEEL_TILE_SOLID &&
                below->rect.right == run.rect.right && below->rect.top == run.rect.bottom) {
                below->rect.top = run.rect.top;
            } else if (run.collision != KEEL_TILE_PASSABLE) {
                ok = ARRAY_PUSH(map->colliders, run);
                latest[first] = map->colliders.count;
            }
        }
    }
    free(latest);
    return ok;
}

TileMap *tile_map_create(const keel_tile_map_def *def, const Flipbooks *books) {
    TileMap *map = NEW(TileMap, 1);
    if (!map) {
        return NULL;
    }
    *map = (TileMap){books->atlas, .origin = {def->position.x, def->position.y}, .tile_size = def->tile_size};
    if (!((def->tile_size > 0 && isfinite(def->tile_size)) || FAIL("tile_size: must be above 0")) ||
        !read_legend(map, books, def) || !read_rows(map, def) || !merge_colliders(map) ||
        !(!map->colliders.count || (def->parallax[0] == 1 && def->parallax[1] == 1) ||
          FAIL("parallax: a map with solid tiles must stay with the world"))) {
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

// The autotiling mask: 1 above, 2 right, 4 below and 8 left, set where the neighbour is a different tile. Outside the
// map counts as different, except below it, where the ground continues.
static uint32_t edge_mask(const TileMap *map, int column, int row) {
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
    uint32_t hash = splitmix((uint32_t)column, (uint32_t)row), frame = hash % count;
    if (tile->pick == KEEL_PICK_TIME) {
        frame = play_mode_frame(tile->book.mode, count, seconds / tile->book.frame_duration, hash);
    } else if (tile->pick == KEEL_PICK_EDGES) {
        // Each further set of 16 frames is a variant, chosen at random.
        frame += edge_mask(map, column, row) - frame % EDGE_FRAMES;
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

// The cell's index along an axis, clamped to [-1, count].
static int cell_along(const TileMap *map, int axis, float coordinate, int count) {
    return (int)fminf(fmaxf(floorf((coordinate - map->origin[axis]) / map->tile_size), -1), (float)count);
}

TileRange tile_map_range(const TileMap *map, SpriteRect rect) {
    TileRange range = {cell_along(map, 0, rect.left, map->columns), cell_along(map, 0, rect.right, map->columns) + 1,
                       cell_along(map, 1, rect.bottom, map->rows), cell_along(map, 1, rect.top, map->rows) + 1};
    return (TileRange){MAX(range.first_column, 0), MIN(range.end_column, map->columns), MAX(range.first_row, 0),
                       MIN(range.end_row, map->rows)};
}
