// The public calls on tile maps.
#include "def/sized_struct.h"
#include "world/sprite/sprite_system.h"

static const float ONE_WAY_THICKNESS = 0.25F; // of a one-way tile's collider, in tiles

static bool add_collider(keel_world *world, WorldTileMap *map, const keel_tile_map_def *def, TileCollider collider) {
    SpriteRect rect = collider.rect;
    keel_filter filter = KEEL_FILTER_DEFAULTS;
    filter.one_way = collider.collision == KEEL_TILE_ONE_WAY;
    rect.bottom = filter.one_way ? rect.top - ONE_WAY_THICKNESS * def->tile_size : rect.bottom;
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.type = KEEL_STATIC;
    body.shape = keel_box(rect.right - rect.left, rect.top - rect.bottom, 1);
    body.position = (keel_vec3){(rect.left + rect.right) / 2, (rect.bottom + rect.top) / 2, 0};
    body.friction = def->friction;
    body.layers = def->layers;
    body.color = KEEL_INVISIBLE;
    filter.body = keel_body_add(world, &body);
    map->colliders.items[map->colliders.count++] = IMPORTED(world, filter.body);
    return filter.body.id && (!filter.one_way || keel_filter_set(world, &filter));
}

static bool remove_map(keel_world *world, WorldTileMap *map) {
    bool ok = true;
    for (const keel_body *body = map->colliders.items; body < map->colliders.items + map->colliders.count; body++) {
        ok = (!world_has_body(world, *body) || keel_body_remove(world, EXPORTED(world, *body))) && ok;
    }
    free(map->colliders.items);
    loaded_tile_map_release(map->tile_map);
    sprite_library_prune(world->sprites->library);
    slots_release(&world->sprites->maps, &map->slot);
    return ok;
}

keel_tile_map keel_tile_map_add(keel_world *world, const keel_tile_map_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_tile_map){0});
    SpriteLibrary *library = world->sprites->library;
    keel_tile_map_def def = KEEL_TILE_MAP_DEFAULTS;
    uint32_t atlas = SPRITE_NONE;
    LoadedTileMap *tile_map = NULL;
    if (!definition_read(&def, given, "keel_tile_map_def") || !tile_map_def_check(&def, world->def.dimensions) ||
        (def.atlas.id && !sprite_library_find_atlas(library, IMPORTED(world, def.atlas), &atlas)) ||
        !(tile_map = sprite_library_add_tile_map(library, &def, atlas))) {
        error_prefix("tile map definition");
        return (keel_tile_map){0};
    }
    WorldTileMap *map = slots_take(&world->sprites->maps);
    if (!map) {
        loaded_tile_map_release(tile_map);
        return (keel_tile_map){0};
    }
    map->tile_map = tile_map;
    map->saved = (SavedTileMap){{def.parallax[0], def.parallax[1]}, def.tint, def.layer};
    const TileMap *tiles = tile_map->map;
    bool ok = ARRAY_RESERVE(map->colliders, tiles->colliders.count);
    for (uint32_t i = 0; ok && i < tiles->colliders.count; i++) {
        ok = add_collider(world, map, &def, tiles->colliders.items[i]);
    }
    if (!ok) {
        remove_map(world, map);
    }
    return (keel_tile_map){id_export(&world->ids, ok ? map->slot.id : 0)};
}

bool keel_tile_map_remove(keel_world *world, keel_tile_map map) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    map = IMPORTED(world, map);
    WorldTileMap *found = slots_find(&world->sprites->maps, map.id);
    return found && remove_map(world, found);
}
