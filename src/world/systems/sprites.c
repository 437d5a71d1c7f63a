// The row for sprites, tile maps and the pixel camera. The rest of the system is in world/sprite.
#include "world/sprite/sprite_system.h"

static bool create(keel_world *world) {
    SpriteSystem *sprites = world->sprites = NEW(SpriteSystem, 1);
    if (!sprites || !(sprites->library = NEW(SpriteLibrary, 1))) {
        return false;
    }
    sprites->library->references = 1;
    sprites->sprites = (Slots){"sprite", .item_size = sizeof(WorldSprite)};
    sprites->maps = (Slots){"tile map", .item_size = sizeof(WorldTileMap)};
    return true;
}

static void destroy(keel_world *world) {
    SpriteSystem *sprites = world->sprites;
    if (!sprites) {
        return;
    }
    for (uint32_t i = 0; i < sprites->maps.count; i++) {
        WorldTileMap *map = slots_at(&sprites->maps, i);
        if (map) {
            free(map->colliders.items);
            loaded_tile_map_release(map->tile_map);
        }
    }
    free(sprites->sprites.items);
    free(sprites->maps.items);
    sprite_library_release(sprites->library);
    free(sprites);
}

// Advances the flip-books, and removes the sprites of removed bodies.
static bool conclude(keel_world *world) {
    Slots *slots = &world->sprites->sprites;
    if (slots->count == 0) {
        return true;
    }
    stage_mark(world->timer, "read_back");
    for (uint32_t i = 0; i < slots->count; i++) {
        WorldSprite *sprite = slots_at(slots, i);
        if (sprite && sprite->saved.body.id && !world_has_body(world, sprite->saved.body)) {
            slots_release(slots, &sprite->slot);
        } else if (sprite) {
            const Flipbooks *books = &world->sprites->library->atlases.items[sprite->atlas].books;
            playback_advance(&sprite->saved.playback, books, 1 / world->def.tick_rate);
        }
    }
    stage_mark(world->timer, "npcs"); // a profile has one stage for sprites and NPCs
    return true;
}

const WorldSystem sprite_system = {"sprites",
                                   create,
                                   destroy,
                                   .conclude = conclude,
                                   .tag = "SPRT",
                                   .version = 1,
                                   .save = sprites_save,
                                   .restore = sprites_restore,
                                   .snapshot = sprites_snapshot,
                                   .free_snapshot = sprites_free_snapshot,
                                   .snapshot_memory_size = sizeof(SpriteCapture)};
