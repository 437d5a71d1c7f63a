// The SPRT chunk of a save. Atlases are stored as their definitions, and animations by name.
#include "base/row_check.h"
#include "world/sprite/sprite_system.h"

// The library keeps what was loaded before a restore, so equal worlds may number their atlases differently. A hash gets
// the atlas's definition instead, without the path at its start.
static void save_atlas(const SpriteLibrary *library, uint32_t atlas, ByteWriter *writer) {
    if (!writer->is_for_hash || atlas == SPRITE_NONE) {
        BYTES_PUT(writer, atlas);
        return;
    }
    ByteReader packed = library->atlases.items[atlas].packed;
    bytes_get_text(&packed);
    bytes_put_block(writer, packed.at, packed.left);
}

static void save_sprite(const SpriteLibrary *library, const WorldSprite *sprite, ByteWriter *writer) {
    save_atlas(library, sprite->atlas, writer);
    bytes_put_block(writer, &sprite->saved, sizeof sprite->saved);
    const AtlasAnimation *animations = library->atlases.items[sprite->atlas].atlas->animations.items;
    for (int facing = FACING_RIGHT; facing <= FACING_LEFT; facing++) {
        bytes_put_text(writer, animations[sprite->saved.playback.pair.books[facing]].name);
    }
}

static void save_map(const SpriteLibrary *library, const WorldTileMap *map, ByteWriter *writer) {
    const LoadedTileMap *tile_map = map->tile_map;
    save_atlas(library, tile_map->atlas, writer);
    bytes_put_block(writer, tile_map->packed.at, tile_map->packed.left);
    bytes_put_block(writer, &map->saved, sizeof map->saved);
    BYTES_PUT(writer, map->colliders.count);
    bytes_put(writer, map->colliders.items, map->colliders.count * sizeof(keel_body));
}

void sprites_save(keel_world *world, ByteWriter *writer) {
    const SpriteSystem *sprites = world->sprites;
    const SpriteLibrary *library = sprites->library;
    uint32_t atlas_count = writer->is_for_hash ? 0 : library->atlases.count;
    bytes_put_block(writer, &sprites->camera, sizeof sprites->camera);
    BYTES_PUT(writer, atlas_count);
    for (uint32_t i = 0; i < atlas_count; i++) {
        ByteReader packed = library->atlases.items[i].packed;
        size_t block = bytes_open_block(writer);
        bytes_put_path(writer, bytes_get_text(&packed));
        bytes_put(writer, packed.at, packed.left);
        bytes_close_block(writer, block);
    }
    slots_save(&sprites->sprites, writer);
    slots_save(&sprites->maps, writer);
    for (uint32_t i = 0; i < sprites->sprites.count; i++) {
        if (slots_at(&sprites->sprites, i)) {
            save_sprite(library, slots_at(&sprites->sprites, i), writer);
        }
    }
    for (uint32_t i = 0; i < sprites->maps.count; i++) {
        if (slots_at(&sprites->maps, i)) {
            save_map(library, slots_at(&sprites->maps, i), writer);
        }
    }
}

typedef struct SpriteRestorer {
    SpriteLibrary *library;
    ByteReader *reader;
    ARRAY(uint32_t) atlases; // maps an index in the saving world's library to one in this world's
} SpriteRestorer;

static bool remap_atlas(const SpriteRestorer *in, uint32_t *index) {
    if (*index >= in->atlases.count) {
        return FAIL("it names a file of sprites that it does not list");
    }
    *index = in->atlases.items[*index];
    return true;
}

static bool load_sprite(SpriteRestorer *in, WorldSprite *sprite) {
    BYTES_GET(in->reader, sprite->atlas);
    bytes_get_record(in->reader, &sprite->saved, sizeof sprite->saved);
    bool ok = remap_atlas(in, &sprite->atlas) && saved_sprite_check(&sprite->saved) &&
              ((isfinite(sprite->saved.playback.phase) && sprite->saved.playback.facing <= FACING_LEFT) ||
               FAIL("a sprite's animation is damaged"));
    for (int facing = FACING_RIGHT; ok && facing <= FACING_LEFT; facing++) {
        const char *name = bytes_get_text(in->reader);
        ok = atlas_require(in->library->atlases.items[sprite->atlas].atlas, name ? name : "",
                           &sprite->saved.playback.pair.books[facing]);
    }
    return ok;
}

static bool load_map(SpriteRestorer *in, WorldTileMap *map) {
    uint32_t atlas;
    BYTES_GET(in->reader, atlas);
    if ((atlas != SPRITE_NONE && !remap_atlas(in, &atlas)) ||
        !(map->tile_map = sprite_library_load_tile_map(in->library, bytes_get_block(in->reader), atlas))) {
        return false;
    }
    bytes_get_record(in->reader, &map->saved, sizeof map->saved);
    uint32_t count = bytes_get_count(in->reader, sizeof(keel_body));
    if (!draw_layer_check(map->saved.layer) ||
        !rows_check("a tile map's parallax", map->saved.parallax, 1, sizeof map->saved.parallax, NULL) ||
        !ARRAY_RESERVE(map->colliders, count)) {
        return false;
    }
    while (map->colliders.count < count) {
        bytes_get(in->reader, &map->colliders.items[map->colliders.count++], sizeof(keel_body));
    }
    return true;
}

// An atlas's definition starts with its path.
static bool load_atlas(SpriteLibrary *library, ByteReader saved, PathMap *paths, uint32_t *atlas) {
    ByteWriter packed = {0};
    bytes_put_text(&packed, bytes_get_path(&saved, paths));
    bytes_put(&packed, saved.at, saved.left);
    bool ok = bytes_ok(&saved) && !packed.failed &&
              sprite_library_load_atlas(library, (ByteReader){packed.bytes.items, packed.bytes.count, false}, atlas);
    free(packed.bytes.items);
    return ok;
}

bool sprites_restore(keel_world *world, RestoreContext *from) {
    SpriteSystem *sprites = world->sprites;
    ByteReader *reader = &from->state;
    sprite_library_release(sprites->library);
    sprites->library = from->old->sprites->library;
    sprites->library->references++;
    SpriteRestorer in = {sprites->library, reader, {0}};
    bytes_get_record(reader, &sprites->camera, sizeof sprites->camera);
    bool ok = !sprites->camera.size || pixel_camera_check(&sprites->camera, world->def.dimensions);
    for (uint32_t count = ok ? bytes_get_count(reader, 1) : 0, atlas; ok && count > 0; count--) {
        ok = load_atlas(in.library, bytes_get_block(reader), from->paths, &atlas) && ARRAY_PUSH(in.atlases, atlas);
    }
    ok = ok && slots_load(&sprites->sprites, reader) && slots_load(&sprites->maps, reader);
    for (uint32_t i = 0; ok && i < sprites->sprites.count; i++) {
        WorldSprite *sprite = slots_at(&sprites->sprites, i);
        ok = !sprite || (load_sprite(&in, sprite) && bytes_ok(reader));
    }
    for (uint32_t i = 0; ok && i < sprites->maps.count; i++) {
        WorldTileMap *map = slots_at(&sprites->maps, i);
        ok = !map || (load_map(&in, map) && bytes_ok(reader));
    }
    free(in.atlases.items);
    return ok;
}
