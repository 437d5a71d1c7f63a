// Serialises the definitions of atlases and tile maps, and loads each distinct one once.
#include "world/sprite/library.h"

#include "def/sized_struct.h"

#include <inttypes.h>
#include <string.h>

static void free_atlas(LoadedAtlas *atlas) {
    free((char *)atlas->packed.at);
    free(atlas->books.books);
    atlas_destroy(atlas->atlas);
}

void loaded_tile_map_release(LoadedTileMap *tile_map) {
    if (tile_map && --tile_map->users == 0) {
        free((char *)tile_map->packed.at);
        tile_map_destroy(tile_map->map);
        free(tile_map);
    }
}

void sprite_library_prune(SpriteLibrary *library) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < library->tile_maps.count; i++) {
        if (library->tile_maps.items[i]->users > 1) {
            library->tile_maps.items[kept++] = library->tile_maps.items[i];
        } else {
            loaded_tile_map_release(library->tile_maps.items[i]);
        }
    }
    library->tile_maps.count = kept;
}

void sprite_library_release(SpriteLibrary *library) {
    if (!library || --library->references) {
        return;
    }
    for (uint32_t i = 0; i < library->atlases.count; i++) {
        free_atlas(&library->atlases.items[i]);
    }
    for (uint32_t i = 0; i < library->tile_maps.count; i++) {
        loaded_tile_map_release(library->tile_maps.items[i]);
    }
    free(library->atlases.items);
    free(library->tile_maps.items);
    free(library->draw_table.items);
    free(library);
}

static bool packed_equals(ByteReader a, ByteReader b) {
    return a.left == b.left && memcmp(a.at, b.at, a.left) == 0;
}

static bool packed_copy(ByteReader *packed, ByteReader from) {
    char *bytes = NEW(char, from.left);
    *packed = (ByteReader){bytes, from.left, false};
    return bytes && memcpy(bytes, from.at, from.left);
}

// Reads one item of a caller's array of sized structs, whose first item gives the size of each.
static bool read_item(void *item, const void *list, uint32_t index, const char *type_name) {
    return definition_read(item, list ? (const char *)list + (size_t)index * *(const uint32_t *)list : NULL, type_name);
}

// ---- Atlases ----

static bool unpack_atlas(LoadedAtlas *atlas, ByteReader packed) {
    keel_atlas_def def = {.path = bytes_get_text(&packed)};
    BYTES_GET(&packed, def.pixels_per_metre);
    BYTES_GET(&packed, def.premultiplied);
    def.flipbook_count = bytes_get_count(&packed, sizeof(float));
    keel_flipbook *books = NEW(keel_flipbook, def.flipbook_count);
    for (uint32_t i = 0; books && i < def.flipbook_count; i++) {
        books[i].name = bytes_get_text(&packed);
        BYTES_GET(&packed, books[i].frame_duration);
        BYTES_GET(&packed, books[i].mode);
    }
    def.flipbooks = books;
    atlas->pixels_per_metre = def.pixels_per_metre;
    bool ok = books && bytes_ok(&packed) && atlas_def_load(&def, &atlas->atlas, &atlas->books);
    free(books);
    return ok;
}

bool sprite_library_load_atlas(SpriteLibrary *library, ByteReader packed, uint32_t *atlas) {
    for (*atlas = 0; *atlas < library->atlases.count; ++*atlas) {
        if (packed_equals(library->atlases.items[*atlas].packed, packed)) {
            return true;
        }
    }
    LoadedAtlas loaded = {.draw_index = library->draw_table.count};
    if (!unpack_atlas(&loaded, packed) || !packed_copy(&loaded.packed, packed) ||
        !ARRAY_RESERVE(library->draw_table, loaded.draw_index + 1) || !ARRAY_PUSH(library->atlases, loaded)) {
        free_atlas(&loaded);
        return false;
    }
    library->draw_table.items[library->draw_table.count++] = loaded.atlas;
    return true;
}

bool sprite_library_add_atlas(SpriteLibrary *library, const keel_atlas_def *def, uint32_t *atlas) {
    ByteWriter packed = {0};
    bytes_put_text(&packed, def->path);
    BYTES_PUT(&packed, def->pixels_per_metre);
    BYTES_PUT(&packed, def->premultiplied);
    BYTES_PUT(&packed, def->flipbook_count);
    for (uint32_t i = 0; !packed.failed && i < def->flipbook_count; i++) {
        keel_flipbook book = {.size = sizeof book};
        packed.failed = !read_item(&book, def->flipbooks, i, "keel_flipbook");
        bytes_put_text(&packed, book.name);
        BYTES_PUT(&packed, book.frame_duration);
        BYTES_PUT(&packed, book.mode);
    }
    bool ok = !packed.failed &&
              sprite_library_load_atlas(library, (ByteReader){packed.bytes.items, packed.bytes.count, false}, atlas);
    free(packed.bytes.items);
    return ok;
}

bool sprite_library_find_atlas(const SpriteLibrary *library, keel_atlas id, uint32_t *atlas) {
    *atlas = (uint32_t)id.id - 1;
    return (id.id && id.id <= library->atlases.count) ||
           FAIL("atlas: %" PRIu64 " is not in this world: use keel_atlas_load", id.id);
}

// ---- Tile maps ----

static TileMap *unpack_tile_map(ByteReader packed, const Flipbooks *books) {
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    BYTES_GET(&packed, def.position);
    BYTES_GET(&packed, def.tile_size);
    BYTES_GET(&packed, def.parallax);
    def.row_count = bytes_get_count(&packed, 1);
    const char **rows = NEW(const char *, def.row_count);
    for (uint32_t i = 0; rows && i < def.row_count; i++) {
        rows[i] = bytes_get_text(&packed);
    }
    def.legend_count = bytes_get_count(&packed, sizeof(uint32_t));
    keel_tile *legend = NEW(keel_tile, def.legend_count);
    for (uint32_t i = 0; legend && i < def.legend_count; i++) {
        legend[i].symbol = bytes_get_text(&packed);
        legend[i].animation = bytes_get_text(&packed);
        BYTES_GET(&packed, legend[i].collision);
        BYTES_GET(&packed, legend[i].pick);
    }
    def.rows = rows;
    def.legend = legend;
    TileMap *map =
        rows && legend && bytes_ok(&packed) && tile_map_def_check(&def, 2) ? tile_map_create(&def, books) : NULL;
    free(rows);
    free(legend);
    return map;
}

LoadedTileMap *sprite_library_load_tile_map(SpriteLibrary *library, ByteReader packed, uint32_t atlas) {
    for (uint32_t i = 0; i < library->tile_maps.count; i++) {
        LoadedTileMap *known = library->tile_maps.items[i];
        if (known->atlas == atlas && packed_equals(known->packed, packed)) {
            known->users++;
            return known;
        }
    }
    sprite_library_prune(library);
    LoadedTileMap *loaded = NEW(LoadedTileMap, 1);
    if (!loaded) {
        return NULL;
    }
    const Flipbooks none = {0}, *books = atlas == SPRITE_NONE ? &none : &library->atlases.items[atlas].books;
    *loaded = (LoadedTileMap){.atlas = atlas, .map = unpack_tile_map(packed, books), .users = 1};
    if (!loaded->map || !packed_copy(&loaded->packed, packed) || !ARRAY_PUSH(library->tile_maps, loaded)) {
        loaded_tile_map_release(loaded);
        return NULL;
    }
    loaded->users++;
    return loaded;
}

LoadedTileMap *sprite_library_add_tile_map(SpriteLibrary *library, const keel_tile_map_def *def, uint32_t atlas) {
    ByteWriter packed = {0};
    BYTES_PUT(&packed, def->position);
    BYTES_PUT(&packed, def->tile_size);
    BYTES_PUT(&packed, def->parallax);
    BYTES_PUT(&packed, def->row_count);
    for (uint32_t i = 0; i < def->row_count; i++) {
        bytes_put_text(&packed, def->rows ? def->rows[i] : NULL);
    }
    BYTES_PUT(&packed, def->legend_count);
    for (uint32_t i = 0; !packed.failed && i < def->legend_count; i++) {
        keel_tile tile = {.size = sizeof tile};
        packed.failed = !read_item(&tile, def->legend, i, "keel_tile");
        bytes_put_text(&packed, tile.symbol);
        bytes_put_text(&packed, tile.animation);
        BYTES_PUT(&packed, tile.collision);
        BYTES_PUT(&packed, tile.pick);
    }
    ByteReader bytes = {packed.bytes.items, packed.bytes.count, false};
    LoadedTileMap *loaded = packed.failed ? NULL : sprite_library_load_tile_map(library, bytes, atlas);
    free(packed.bytes.items);
    return loaded;
}
