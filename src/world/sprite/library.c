#include "world/sprite/library.h"

#include "base/suggest.h"
#include "def/definitions.h"

#include <inttypes.h>
#include <string.h>

static void free_sheet(Sheet *sheet) {
    free(sheet->recipe.bytes);
    free(sheet->books.books);
    atlas_destroy(sheet->atlas);
}

void library_release(SpriteLibrary *library) {
    if (!library || --library->owners) {
        return;
    }
    for (uint32_t i = 0; i < library->sheets.count; i++) {
        free_sheet(&library->sheets.items[i]);
    }
    for (uint32_t i = 0; i < library->tilings.count; i++) {
        free(library->tilings.items[i].recipe.bytes);
        tile_map_destroy(library->tilings.items[i].map);
    }
    for (uint32_t i = 0; i < library->bestiaries.count; i++) {
        free(library->bestiaries.items[i].path);
        npc_file_destroy(library->bestiaries.items[i].file);
    }
    for (uint32_t i = 0; i < library->user_tasks.count; i++) {
        free(library->user_tasks.items[i]);
    }
    free(library->sheets.items);
    free(library->tilings.items);
    free(library->bestiaries.items);
    free(library->atlases.items);
    free(library->user_tasks.items);
    free(library);
}

static bool recipe_is(Recipe recipe, ByteReader other) {
    return recipe.size == other.left && memcmp(recipe.bytes, other.at, other.left) == 0;
}

static bool recipe_keep(Recipe *recipe, ByteReader from) {
    *recipe = (Recipe){NEW(char, from.left), from.left};
    return recipe->bytes && memcpy(recipe->bytes, from.at, from.left);
}

// An item of a caller's list, whose first item gives the size of each.
static bool read_item(void *item, const void *list, uint32_t index, const char *type_name) {
    return definition_read(item, list ? (const char *)list + (size_t)index * *(const uint32_t *)list : NULL, type_name);
}

// ---- Atlases ----

static bool make_sheet(Sheet *sheet, ByteReader recipe) {
    keel_atlas_def def = {.path = bytes_get_text(&recipe)};
    BYTES_GET(&recipe, def.pixels_per_metre);
    BYTES_GET(&recipe, def.premultiplied);
    def.flipbook_count = bytes_get_count(&recipe, sizeof(float));
    keel_flipbook *books = NEW(keel_flipbook, def.flipbook_count);
    for (uint32_t i = 0; books && i < def.flipbook_count; i++) {
        books[i].name = bytes_get_text(&recipe);
        BYTES_GET(&recipe, books[i].frame_duration);
        BYTES_GET(&recipe, books[i].mode);
    }
    def.flipbooks = books;
    sheet->pixels_per_metre = def.pixels_per_metre;
    bool ok = books && bytes_ok(&recipe) && atlas_def_load(&def, &sheet->atlas, &sheet->books);
    free(books);
    return ok;
}

bool library_load_sheet(SpriteLibrary *library, ByteReader recipe, uint32_t *sheet) {
    for (*sheet = 0; *sheet < library->sheets.count; ++*sheet) {
        if (recipe_is(library->sheets.items[*sheet].recipe, recipe)) {
            return true;
        }
    }
    Sheet made = {.drawn = library->atlases.count};
    if (!make_sheet(&made, recipe) || !recipe_keep(&made.recipe, recipe) ||
        !ARRAY_RESERVE(library->atlases, made.drawn + 1) || !ARRAY_PUSH(library->sheets, made)) {
        free_sheet(&made);
        return false;
    }
    library->atlases.items[library->atlases.count++] = made.atlas;
    return true;
}

bool library_add_sheet(SpriteLibrary *library, const keel_atlas_def *def, uint32_t *sheet) {
    ByteWriter recipe = {0};
    bytes_put_text(&recipe, def->path);
    BYTES_PUT(&recipe, def->pixels_per_metre);
    BYTES_PUT(&recipe, def->premultiplied);
    BYTES_PUT(&recipe, def->flipbook_count);
    for (uint32_t i = 0; !recipe.failed && i < def->flipbook_count; i++) {
        keel_flipbook book = {.size = sizeof book};
        recipe.failed = !read_item(&book, def->flipbooks, i, "keel_flipbook");
        bytes_put_text(&recipe, book.name);
        BYTES_PUT(&recipe, book.frame_duration);
        BYTES_PUT(&recipe, book.mode);
    }
    bool ok = !recipe.failed &&
              library_load_sheet(library, (ByteReader){recipe.bytes.items, recipe.bytes.count, false}, sheet);
    free(recipe.bytes.items);
    return ok;
}

bool library_find_sheet(const SpriteLibrary *library, keel_atlas atlas, uint32_t *sheet) {
    *sheet = (uint32_t)atlas.id - 1;
    return (atlas.id && atlas.id <= library->sheets.count) ||
           FAIL("atlas: %" PRIu64 " is not in this world: use keel_atlas_load", atlas.id);
}

// ---- Tile maps ----

static TileMap *make_map(ByteReader recipe, const Flipbooks *books) {
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    BYTES_GET(&recipe, def.position);
    BYTES_GET(&recipe, def.tile_size);
    BYTES_GET(&recipe, def.parallax);
    def.row_count = bytes_get_count(&recipe, 1);
    const char **rows = NEW(const char *, def.row_count);
    for (uint32_t i = 0; rows && i < def.row_count; i++) {
        rows[i] = bytes_get_text(&recipe);
    }
    def.legend_count = bytes_get_count(&recipe, sizeof(uint32_t));
    keel_tile *legend = NEW(keel_tile, def.legend_count);
    for (uint32_t i = 0; legend && i < def.legend_count; i++) {
        legend[i].symbol = bytes_get_text(&recipe);
        legend[i].animation = bytes_get_text(&recipe);
        BYTES_GET(&recipe, legend[i].collision);
        BYTES_GET(&recipe, legend[i].pick);
    }
    def.rows = rows;
    def.legend = legend;
    TileMap *map = rows && legend && bytes_ok(&recipe) ? tile_map_create(&def, books) : NULL;
    free(rows);
    free(legend);
    return map;
}

bool library_load_tiling(SpriteLibrary *library, ByteReader recipe, uint32_t sheet, uint32_t *tiling) {
    for (*tiling = 0; *tiling < library->tilings.count; ++*tiling) {
        if (library->tilings.items[*tiling].sheet == sheet &&
            recipe_is(library->tilings.items[*tiling].recipe, recipe)) {
            return true;
        }
    }
    const Flipbooks none = {0}, *books = sheet == SPRITE_NONE ? &none : &library->sheets.items[sheet].books;
    Tiling made = {.sheet = sheet, .map = make_map(recipe, books)};
    if (!made.map || !recipe_keep(&made.recipe, recipe) || !ARRAY_PUSH(library->tilings, made)) {
        free(made.recipe.bytes);
        tile_map_destroy(made.map);
        return false;
    }
    return true;
}

bool library_add_tiling(SpriteLibrary *library, const keel_tile_map_def *def, uint32_t sheet, uint32_t *tiling) {
    ByteWriter recipe = {0};
    BYTES_PUT(&recipe, def->position);
    BYTES_PUT(&recipe, def->tile_size);
    BYTES_PUT(&recipe, def->parallax);
    BYTES_PUT(&recipe, def->row_count);
    for (uint32_t i = 0; i < def->row_count; i++) {
        bytes_put_text(&recipe, def->rows ? def->rows[i] : NULL);
    }
    BYTES_PUT(&recipe, def->legend_count);
    for (uint32_t i = 0; !recipe.failed && i < def->legend_count; i++) {
        keel_tile tile = {.size = sizeof tile};
        recipe.failed = !read_item(&tile, def->legend, i, "keel_tile");
        bytes_put_text(&recipe, tile.symbol);
        bytes_put_text(&recipe, tile.animation);
        BYTES_PUT(&recipe, tile.collision);
        BYTES_PUT(&recipe, tile.pick);
    }
    bool ok = !recipe.failed &&
              library_load_tiling(library, (ByteReader){recipe.bytes.items, recipe.bytes.count, false}, sheet, tiling);
    free(recipe.bytes.items);
    return ok;
}

// ---- NPC files ----

bool library_add_bestiary(SpriteLibrary *library, const char *path, uint32_t *bestiary) {
    if (!path) {
        return FAIL("the NPC file's path is NULL");
    }
    for (*bestiary = 0; *bestiary < library->bestiaries.count; ++*bestiary) {
        if (strcmp(library->bestiaries.items[*bestiary].path, path) == 0) {
            return true;
        }
    }
    Bestiary made = {text_copy(path), npc_file_load(path), library->atlases.count};
    if (!made.path || !made.file || !ARRAY_RESERVE(library->atlases, made.first_drawn + made.file->atlases.count) ||
        !ARRAY_PUSH(library->bestiaries, made)) {
        free(made.path);
        npc_file_destroy(made.file);
        return false;
    }
    for (uint32_t i = 0; i < made.file->atlases.count; i++) {
        library->atlases.items[library->atlases.count++] = made.file->atlases.items[i];
    }
    return true;
}

NpcType *library_find_type(const SpriteLibrary *library, const char *name, uint32_t *bestiary) {
    Suggestion suggestion = {.given = name ? name : ""};
    for (*bestiary = library->bestiaries.count; (*bestiary)-- > 0;) {
        const NpcFile *file = library->bestiaries.items[*bestiary].file;
        for (NpcType *type = file->types.items; type < file->types.items + file->types.count; type++) {
            if (strcmp(type->name, suggestion.given) == 0) {
                return type;
            }
        }
    }
    for (uint32_t i = 0; i < library->bestiaries.count; i++) {
        const NpcFile *file = library->bestiaries.items[i].file;
        for (uint32_t k = 0; k < file->types.count; k++) {
            suggest_offer(&suggestion, file->types.items[k].name);
        }
    }
    if (suggestion.nearest) {
        error_set("there is no type of NPC called \"%s\"; the nearest is \"%s\"", suggestion.given, suggestion.nearest);
    } else {
        error_set("there is no type of NPC called \"%s\": call keel_npc_types_load first", suggestion.given);
    }
    return NULL;
}
