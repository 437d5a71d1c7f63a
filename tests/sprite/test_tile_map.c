// Tile maps: parsing rows, and merging colliders.
#include "sprite/tile_map.h"
#include "tests/sprite/art.h"

static const keel_tile LEGEND[] = {KEEL_TILE("#", NULL, KEEL_TILE_SOLID, 0),
                                   KEEL_TILE("é", NULL, KEEL_TILE_ONE_WAY, 0)};

static TileMap *create(const char *const *rows, uint32_t row_count, uint32_t legend_count, keel_vec3 at, float size) {
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    def.rows = rows, def.row_count = row_count, def.legend = LEGEND, def.legend_count = legend_count;
    def.position = at, def.tile_size = size;
    return tile_map_create(&def, &(Flipbooks){0});
}

static keel_tile_collision collision_at(const TileMap *map, float x, float y) {
    TileRange range = tile_map_range(map, (SpriteRect){x, y, x, y});
    bool is_inside = range.first_column < range.end_column && range.first_row < range.end_row;
    return map->tiles[is_inside ? map->cells[range.first_row * map->columns + range.first_column] : 0].collision;
}

static void colliders_cover_each_solid_cell_once(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int run = 0; run < 100; run++) {
        char text[8][11] = {0};
        const char *rows[8];
        for (int i = 0; i < 80; i++) {
            text[i / 10][i % 10] = random_next(&seed) % 100 < (uint32_t)run ? '#' : '.';
            rows[i / 10] = text[i / 10];
        }
        TileMap *map = create(rows, 8, 2, (keel_vec3){-2, 1, 0}, 0.5f);
        for (int i = 0; i < 80; i++) {
            int column = i % 10, row = i / 10, covers = 0;
            float x = -1.75f + 0.5f * (float)column, y = 4.75f - 0.5f * (float)row;
            for (uint32_t k = 0; k < map->colliders.count; k++) {
                SpriteRect rect = map->colliders.items[k].rect;
                covers += rect.left < x && x < rect.right && rect.bottom < y && y < rect.top;
            }
            assert_int_equal(covers, text[row][column] == '#');
            assert_int_equal(collision_at(map, x, y), covers ? KEEL_TILE_SOLID : KEEL_TILE_PASSABLE);
        }
        tile_map_destroy(map);
    }
}

static void solid_rows_merge_and_one_way_rows_do_not(void **state) {
    (void)state;
    const char *const rows[] = {"éé ###", "éé ###"};
    TileMap *map = create(rows, 2, 2, (keel_vec3){0}, 1);
    assert_int_equal(map->columns, 6);
    assert_int_equal(map->colliders.count, 3);
    assert_int_equal(collision_at(map, 1e30f, 0), KEEL_TILE_PASSABLE);
    tile_map_destroy(map);
    assert_null(create(rows, 2, 1, (keel_vec3){0}, 1));
    assert_contains(keel_last_error(), "\"é\", in row 1 and column 1, is not in the legend");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_cover_each_solid_cell_once),
        cmocka_unit_test(solid_rows_merge_and_one_way_rows_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
