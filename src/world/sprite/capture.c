// Sprites, tile maps and NPCs, as a snapshot shows them.
#include "physics/pose.h"
#include "world/sprite/sprites_internal.h"

#include <string.h>

static const float FADE_TIME = 0.4F; // s at the end of a corpse's time

static uint32_t serial_of(const Slot *slot, uint32_t leaps) {
    return 1 + (uint32_t)(slot->id >> 32) + (leaps << 16);
}

static Sprite plain_sprite(const Sheet *sheet, const SavedSprite *saved) {
    uint32_t index = playback_region(&saved->playback, &sheet->books);
    const AtlasRegion *region = &sheet->atlas->regions.items[index];
    return (Sprite){.position = {saved->position.x, saved->position.y, saved->position.z},
                    .angle = saved->angle,
                    .size = {saved->scale[0] * (float)region->full_width / sheet->pixels_per_metre,
                             saved->scale[1] * (float)region->full_height / sheet->pixels_per_metre},
                    .anchor = {saved->anchor[0], saved->anchor[1]},
                    .atlas = sheet->drawn,
                    .region = index,
                    .tint = saved->tint,
                    .layer = (int16_t)saved->layer,
                    .flips = (saved->flags & KEEL_FLIP_X ? SPRITE_FLIP_X : 0) |
                             (saved->flags & KEEL_FLIP_Y ? SPRITE_FLIP_Y : 0)};
}

static Backdrop backdrop_of(Sprite sprite, const SavedSprite *saved) {
    return (Backdrop){sprite,
                      {1 - saved->parallax[0], 1 - saved->parallax[1]},
                      {saved->drift[0], saved->drift[1]},
                      (saved->flags & KEEL_REPEAT_X ? BACKDROP_REPEAT_X : 0) |
                          (saved->flags & KEEL_REPEAT_Y ? BACKDROP_REPEAT_Y : 0) |
                          (saved->flags & KEEL_FILL_BELOW ? BACKDROP_FILL_BELOW : 0)};
}

// A snapshot's pose is that of the centre of mass.
static void hang_on_body(const keel_world *world, SnapshotSprite *shown, keel_body body) {
    Pose frame = pose_inverse(physics_body_centre(world->physics, (uint32_t)body.id));
    vec3_store(shown->sprite.position, pose_apply(frame, vec3_load(shown->sprite.position)));
    shown->sprite.angle += world->def.dimensions == 2 ? 2 * atan2f(frame.rotation[2], frame.rotation[3]) : 0;
    shown->body = (uint32_t)body.id;
}

static bool capture_sprite(const keel_world *world, const WorldSprite *sprite, SpriteCapture *capture,
                           SnapshotSprite *shown) {
    const SavedSprite *saved = &sprite->saved;
    Sprite plain = plain_sprite(&world->sprites->library->sheets.items[sprite->sheet], saved);
    if (saved->is_backdrop) {
        return ARRAY_PUSH(capture->backdrops, backdrop_of(plain, saved));
    }
    if (!saved->body.id || world_has_body(world, saved->body)) {
        *shown = (SnapshotSprite){plain, .serial = serial_of(&sprite->slot, 0)};
    }
    if (shown->serial && saved->body.id) {
        hang_on_body(world, shown, saved->body);
    }
    return true;
}

static void show_npc(const keel_world *world, const WorldNpc *npc, SnapshotSprite *shown) {
    const SavedNpc *saved = &npc->saved;
    *shown = (SnapshotSprite){.serial = serial_of(&npc->slot, saved->teleports)};
    npc_sprite(&saved->mind, npc->type, &shown->sprite);
    if (world->def.dimensions == 3) {
        NpcAgent turned = saved->mind;
        turned.animator.playback.facing = FACING_LEFT;
        Sprite left;
        npc_sprite(&turned, npc->type, &left);
        turned.animator.playback.facing = FACING_RIGHT;
        npc_sprite(&turned, npc->type, &shown->sprite);
        shown->left_region = left.region;
        shown->left_flips = left.flips;
        memcpy(shown->heading, turned.heading, sizeof shown->heading);
    }
    float left = saved->dead_time > 0 ? (npc->type->corpse_time - saved->dead_time) / FADE_TIME : 1;
    memcpy(shown->sprite.position, saved->position, sizeof saved->position);
    shown->sprite.atlas += world->sprites->library->bestiaries.items[npc->bestiary].first_drawn;
    shown->sprite.layer = (int16_t)saved->layer;
    shown->sprite.tint = (SPRITE_WHITE << 8) | (uint32_t)(255 * glm_clamp_zo(left));
}

static bool capture_map(const SpriteLibrary *library, const WorldTileMap *map, SpriteCapture *capture) {
    const Tiling *tiling = &library->tilings.items[map->tiling];
    const SavedTileMap *saved = &map->saved;
    return tiling->sheet == SPRITE_NONE ||
           ARRAY_PUSH(capture->tiles, (TileLayer){tiling->map, library->sheets.items[tiling->sheet].drawn,
                                                  .lag = {1 - saved->parallax[0], 1 - saved->parallax[1]},
                                                  .tint = saved->tint, .layer = (int16_t)saved->layer});
}

bool sprites_capture(const keel_world *world, SpriteCapture *capture, SnapshotSprites *snapshot) {
    const Sprites *sprites = world->sprites;
    const SpriteLibrary *library = sprites->library;
    capture->atlases.count = capture->tiles.count = capture->backdrops.count = 0;
    bool ok = ARRAY_RESERVE(capture->lists[LIST_OF_SPRITES], sprites->sprites.count) &&
              ARRAY_RESERVE(capture->lists[LIST_OF_NPCS], sprites->npcs.count);
    SnapshotSprite *plain = capture->lists[LIST_OF_SPRITES].items, *npcs = capture->lists[LIST_OF_NPCS].items;
    for (uint32_t i = 0; ok && i < library->atlases.count; i++) {
        ok = ARRAY_PUSH(capture->atlases, library->atlases.items[i]);
    }
    for (uint32_t i = 0; ok && i < sprites->sprites.count; i++) {
        const WorldSprite *sprite = slots_at(&sprites->sprites, i);
        plain[i].serial = 0;
        ok = !sprite || capture_sprite(world, sprite, capture, &plain[i]);
    }
    for (uint32_t i = 0; ok && i < sprites->maps.count; i++) {
        const WorldTileMap *map = slots_at(&sprites->maps, i);
        ok = !map || capture_map(library, map, capture);
    }
    for (uint32_t i = 0; ok && i < sprites->npcs.count; i++) {
        const WorldNpc *npc = slots_at(&sprites->npcs, i);
        slots_prefetch_after(&sprites->npcs, i);
        npcs[i].serial = 0;
        if (npc && npc->type->flipbooks.atlas) {
            show_npc(world, npc, &npcs[i]);
        }
    }
    *snapshot = (SnapshotSprites){.atlas_count = capture->atlases.count,
                                  .tile_count = capture->tiles.count,
                                  .backdrop_count = capture->backdrops.count,
                                  .counts = {sprites->sprites.count, sprites->npcs.count},
                                  .atlases = capture->atlases.items,
                                  .lists = {plain, npcs},
                                  .tiles = capture->tiles.items,
                                  .backdrops = capture->backdrops.items,
                                  .camera = sprites->camera,
                                  .is_top_down = npc_plane(world) == NPC_TOP_DOWN};
    return ok;
}

void sprite_capture_free(SpriteCapture *capture) {
    free(capture->atlases.items);
    free(capture->lists[LIST_OF_SPRITES].items);
    free(capture->lists[LIST_OF_NPCS].items);
    free(capture->tiles.items);
    free(capture->backdrops.items);
}
