// Making and ending a world's sprites.
#include "world/sprite/sprites_internal.h"

_Static_assert(sizeof(SavedSprite) == sizeof(keel_body) + sizeof(FlipbookPlayback) + 16 * sizeof(float) &&
                   sizeof(SavedNpc) == 3 * sizeof(keel_body) + sizeof(NpcAgent) + 22 * sizeof(float),
               "they are hashed as bytes, so they must have no padding");

Sprites *sprites_create(void) {
    Sprites *sprites = NEW(Sprites, 1);
    SpriteLibrary *library = sprites ? NEW(SpriteLibrary, 1) : NULL;
    if (!library) {
        free(sprites);
        return NULL;
    }
    library->owners = 1;
    *sprites = (Sprites){library, .sprites = {"sprite", .item_size = sizeof(WorldSprite)},
                         .maps = {"tile map", .item_size = sizeof(WorldTileMap)},
                         .npcs = {"NPC", .item_size = sizeof(WorldNpc)}};
    return sprites;
}

void sprites_destroy(Sprites *sprites) {
    if (!sprites) {
        return;
    }
    for (uint32_t i = 0; i < sprites->maps.count; i++) {
        WorldTileMap *map = slots_at(&sprites->maps, i);
        free(map ? map->colliders.items : NULL);
    }
    for (uint32_t i = 0; i < sprites->npcs.count; i++) {
        WorldNpc *npc = slots_at(&sprites->npcs, i);
        free(npc ? npc->name : NULL);
    }
    free(sprites->sprites.items);
    free(sprites->maps.items);
    free(sprites->npcs.items);
    free(sprites->events.items);
    library_release(sprites->library);
    free(sprites);
}

void sprites_conclude(keel_world *world, const StageTimer *timer) {
    if (world->sprites->sprites.count > 0) {
        stage_mark(timer, "read_back");
        sprites_advance(world);
        stage_mark(timer, "npcs");
    }
}
