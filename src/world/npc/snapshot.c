// Adds the sprites of NPCs to a snapshot.
#include "world/npc/npc_system.h"

#include <string.h>

static const float FADE_TIME = 0.4F; // s over which a corpse fades before it is removed

static void capture_npc(const keel_world *world, const WorldNpc *npc, SnapshotSprite *out) {
    const SavedNpc *saved = &npc->saved;
    *out = (SnapshotSprite){.serial = sprite_serial(&npc->slot, saved->teleports)};
    npc_sprite(&saved->agent, npc->type, &out->sprite);
    if (world->def.dimensions == 3) {
        // In 3D the facing depends on the camera, so the renderer is given both.
        NpcAgent turned = saved->agent;
        turned.animator.playback.facing = FACING_LEFT;
        Sprite left;
        npc_sprite(&turned, npc->type, &left);
        turned.animator.playback.facing = FACING_RIGHT;
        npc_sprite(&turned, npc->type, &out->sprite);
        out->left_region = left.region;
        out->left_flips = left.flips;
        memcpy(out->heading, turned.heading, sizeof out->heading);
    }
    float opacity = saved->dead_time > 0 ? (npc->type->corpse_time - saved->dead_time) / FADE_TIME : 1;
    memcpy(out->sprite.position, saved->position, sizeof saved->position);
    out->sprite.atlas += world->ai->library->files.items[npc->file].first_atlas;
    out->sprite.layer = (int16_t)saved->layer;
    out->sprite.tint = (SPRITE_WHITE << 8) | (uint32_t)(255 * glm_clamp_zo(opacity));
}

bool npcs_snapshot(keel_world *world, Capture *capture, void *memory) {
    const Slots *npcs = &world->ai->npcs;
    NpcCapture *list = memory;
    if (!ARRAY_RESERVE(*list, npcs->count)) {
        return false;
    }
    for (uint32_t i = 0; i < npcs->count; i++) {
        const WorldNpc *npc = slots_at(npcs, i);
        slots_prefetch_after(npcs, i);
        list->items[i].serial = 0;
        if (npc && npc->type->flipbooks.atlas) {
            capture_npc(world, npc, &list->items[i]);
        }
    }
    SnapshotSprites *snapshot = &capture->snapshot.sprites;
    snapshot->lists[LIST_OF_NPCS] = list->items;
    snapshot->counts[LIST_OF_NPCS] = npcs->count;
    snapshot->is_top_down = npc_plane(world) == NPC_TOP_DOWN;
    return true;
}
