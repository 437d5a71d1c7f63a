// Adds sprites, backdrops, tile maps and the pixel camera to a snapshot.
#include "physics/pose.h"
#include "world/sprite/sprite_system.h"

static Sprite make_sprite(const LoadedAtlas *atlas, const SavedSprite *saved) {
    uint32_t index = playback_region(&saved->playback, &atlas->books);
    const AtlasRegion *region = &atlas->atlas->regions.items[index];
    return (Sprite){.position = {saved->position.x, saved->position.y, saved->position.z},
                    .angle = saved->angle,
                    .size = {saved->scale[0] * (float)region->full_width / atlas->pixels_per_metre,
                             saved->scale[1] * (float)region->full_height / atlas->pixels_per_metre},
                    .anchor = {saved->anchor[0], saved->anchor[1]},
                    .atlas = atlas->draw_index,
                    .region = index,
                    .tint = saved->tint,
                    .layer = (int16_t)saved->layer,
                    .flips = (saved->flags & KEEL_FLIP_X ? SPRITE_FLIP_X : 0) |
                             (saved->flags & KEEL_FLIP_Y ? SPRITE_FLIP_Y : 0)};
}

// Moves the sprite from the body's frame into that of its centre of mass, which is the pose that a snapshot has.
static void attach_to_body(const keel_world *world, SnapshotSprite *out, keel_body body) {
    Pose frame = pose_inverse(physics_body_centre(world->physics, (uint32_t)body.id));
    vec3_store(out->sprite.position, pose_apply(frame, vec3_load(out->sprite.position)));
    out->sprite.angle += world->def.dimensions == 2 ? 2 * atan2f(frame.rotation[2], frame.rotation[3]) : 0;
    out->body = (uint32_t)body.id;
}

static bool capture_sprite(const keel_world *world, const WorldSprite *sprite, SpriteCapture *capture,
                           SnapshotSprite *out) {
    const SavedSprite *saved = &sprite->saved;
    Sprite base = make_sprite(&world->sprites->library->atlases.items[sprite->atlas], saved);
    if (saved->is_backdrop) {
        Backdrop backdrop = {
            base, {1 - saved->parallax[0], 1 - saved->parallax[1]}, {saved->drift[0], saved->drift[1]}, saved->flags};
        return ARRAY_PUSH(capture->backdrops, backdrop);
    }
    if (!saved->body.id || world_has_body(world, saved->body)) {
        *out = (SnapshotSprite){base, .serial = sprite_serial(&sprite->slot, 0)};
    }
    if (out->serial && saved->body.id) {
        attach_to_body(world, out, saved->body);
    }
    return true;
}

static bool capture_map(const SpriteLibrary *library, const WorldTileMap *map, SpriteCapture *capture) {
    LoadedTileMap *tile_map = map->tile_map;
    if (!ARRAY_PUSH(capture->tile_maps, tile_map)) {
        return false;
    }
    tile_map->users++;
    const SavedTileMap *saved = &map->saved;
    return tile_map->atlas == SPRITE_NONE ||
           ARRAY_PUSH(capture->tiles, (TileLayer){tile_map->map, library->atlases.items[tile_map->atlas].draw_index,
                                                  .lag = {1 - saved->parallax[0], 1 - saved->parallax[1]},
                                                  .tint = saved->tint, .layer = (int16_t)saved->layer});
}

static void release_tile_maps(SpriteCapture *capture) {
    while (capture->tile_maps.count) {
        loaded_tile_map_release(capture->tile_maps.items[--capture->tile_maps.count]);
    }
}

bool sprites_snapshot(keel_world *world, Capture *capture, void *memory) {
    const SpriteSystem *sprites = world->sprites;
    const SpriteLibrary *library = sprites->library;
    SpriteCapture *lists = memory;
    release_tile_maps(lists);
    lists->atlases.count = lists->tiles.count = lists->backdrops.count = 0;
    bool ok = ARRAY_RESERVE(lists->sprites, sprites->sprites.count);
    for (uint32_t i = 0; ok && i < library->draw_table.count; i++) {
        ok = ARRAY_PUSH(lists->atlases, library->draw_table.items[i]);
    }
    for (uint32_t i = 0; ok && i < sprites->sprites.count; i++) {
        const WorldSprite *sprite = slots_at(&sprites->sprites, i);
        lists->sprites.items[i].serial = 0;
        ok = !sprite || capture_sprite(world, sprite, lists, &lists->sprites.items[i]);
    }
    for (uint32_t i = 0; ok && i < sprites->maps.count; i++) {
        const WorldTileMap *map = slots_at(&sprites->maps, i);
        ok = !map || capture_map(library, map, lists);
    }
    capture->snapshot.sprites = (SnapshotSprites){.atlas_count = lists->atlases.count,
                                                  .tile_count = lists->tiles.count,
                                                  .backdrop_count = lists->backdrops.count,
                                                  .counts[LIST_OF_SPRITES] = sprites->sprites.count,
                                                  .atlases = lists->atlases.items,
                                                  .lists[LIST_OF_SPRITES] = lists->sprites.items,
                                                  .tiles = lists->tiles.items,
                                                  .backdrops = lists->backdrops.items,
                                                  .camera = sprites->camera};
    return ok;
}

void sprites_free_snapshot(void *memory) {
    SpriteCapture *capture = memory;
    release_tile_maps(capture);
    free(capture->tile_maps.items);
    free(capture->atlases.items);
    free(capture->sprites.items);
    free(capture->tiles.items);
    free(capture->backdrops.items);
}
