// Reads a scene's "tile_maps".
#include "scene/reader.h"

#include "sprite/tile_map.h"

static bool read_tile(const JsonValue *value, keel_tile *tile) {
    static const char *const collisions[] = {"passable", "solid", "one_way", NULL};
    static const char *const picks[] = {"time", "random", "edges", NULL};
    static const JsonField fields[] = {JSON_FIELD(keel_tile, animation, scene_read_text),
                                       JSON_CHOICE(keel_tile, collision, collisions),
                                       JSON_CHOICE(keel_tile, pick, picks),
                                       {0}};
    char key[JSON_KEY_SIZE];
    json_key(value, key);
    char *symbol = text_copy(key);
    *tile = (keel_tile){.size = sizeof *tile, .symbol = symbol};
    return scene_own(value, symbol) && (json_kind(value) == JSON_STRING ? scene_read_text(value, &tile->animation)
                                                                        : json_fields(value, fields, tile));
}

static bool read_legend(const JsonValue *value, void *out) {
    keel_tile_map_def *def = out;
    keel_tile *legend = json_expect_map(value) ? NEW(keel_tile, json_count(value)) : NULL;
    bool ok = legend && scene_own(value, legend);
    def->legend = legend;
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        keel_tile *tile = &legend[def->legend_count++];
        ok = read_tile(&item, tile);
        if (ok && tile->animation && !def->atlas.id) {
            def->atlas = scene_atlas_with(scene_of(value)->sprites, tile->animation);
        }
    }
    return ok;
}

static bool read_rows(const JsonValue *value, void *out) {
    keel_tile_map_def *def = out;
    const char **rows = NULL;
    bool ok = json_list(value, scene_read_text, sizeof *rows, &rows, &def->row_count);
    def->rows = rows;
    return (!rows || scene_own(value, rows)) && ok;
}

bool scene_read_tile_map(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(keel_tile_map_def, atlas, scene_read_atlas_name),
                                       {"legend", read_legend, .required = true},
                                       {"rows", read_rows, .required = true},
                                       JSON_FIELD(keel_tile_map_def, position, scene_read_vector),
                                       JSON_FIELD(keel_tile_map_def, tile_size, json_float),
                                       JSON_FIELD(keel_tile_map_def, layer, scene_read_draw_layer),
                                       JSON_FIELD(keel_tile_map_def, tint, scene_read_tint),
                                       JSON_FIELD(keel_tile_map_def, parallax, scene_read_pair),
                                       JSON_FIELD(keel_tile_map_def, friction, json_float),
                                       JSON_FIELD(keel_tile_map_def, layers, scene_read_own_layers),
                                       {0}};
    SceneSprites *sprites = ((Scene *)out)->sprites;
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    if (!(scene_is_flat(value) || JSON_FAIL(value, "it needs \"dimensions\": 2")) ||
        !json_fields(value, fields, &def)) {
        return false;
    }
    const Flipbooks none = {0}, *books = def.atlas.id ? &sprites->atlases.items[def.atlas.id - 1].books : &none;
    // The map is built only to report its errors with the file's line. The world builds its own.
    TileMap *map = tile_map_def_check(&def, 2) ? tile_map_create(&def, books) : NULL;
    bool ok = map ? ARRAY_PUSH(sprites->tile_maps, def) : json_blame(value);
    tile_map_destroy(map);
    return ok;
}
