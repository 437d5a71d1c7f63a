#include "sprite/tile_map.h"
#include "tests/sprite/art.h"

static const TileDef LEGEND[] = {{"#", .collision = TILE_SOLID}, {"é", .collision = TILE_ONE_WAY}};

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
        TileMap *map = tile_map_create(&(TileMapDef){rows, LEGEND, 8, 2, {-2, 1}, 0.5f}, NULL);
        for (int i = 0; i < 80; i++) {
            int column = i % 10, row = i / 10, covers = 0;
            float x = -1.75f + 0.5f * (float)column, y = 4.75f - 0.5f * (float)row;
            for (uint32_t k = 0; k < map->colliders.count; k++) {
                SpriteRect rect = map->colliders.items[k].rect;
                covers += rect.left < x && x < rect.right && rect.bottom < y && y < rect.top;
            }
            assert_int_equal(covers, text[row][column] == '#');
            assert_int_equal(tile_map_collision_at(map, x, y), covers ? TILE_SOLID : TILE_PASSABLE);
        }
        tile_map_destroy(map);
    }
}

static void a_block_is_one_collider_and_planks_never_stack(void **state) {
    (void)state;
    const char *const rows[] = {"éé ###", "éé ###"};
    TileMap *map = tile_map_create(&(TileMapDef){rows, LEGEND, 2, 2, .tile_size = 1}, NULL);
    assert_int_equal(map->columns, 6);
    assert_int_equal(map->colliders.count, 3);
    assert_int_equal(tile_map_collision_at(map, 1e30f, 0), TILE_PASSABLE);
    tile_map_destroy(map);
    assert_null(tile_map_create(&(TileMapDef){rows, LEGEND, 2, 1, .tile_size = 1}, NULL));
    assert_contains(keel_last_error(), "\"é\", in row 1 and column 1, is not in the legend");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_cover_each_solid_cell_once),
        cmocka_unit_test(a_block_is_one_collider_and_planks_never_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
