// The row for NPCs, which steer bodies and characters and may be drawn as sprites. The rest is in world/npc.
#include "world/npc/npc_system.h"

static bool create(keel_world *world) {
    NpcSystem *ai = world->ai = NEW(NpcSystem, 1);
    if (!ai || !(ai->library = NEW(NpcLibrary, 1))) {
        return false;
    }
    ai->library->references = 1;
    ai->npcs = (Slots){"NPC", .item_size = sizeof(WorldNpc)};
    return true;
}

static void destroy(keel_world *world) {
    NpcSystem *ai = world->ai;
    if (!ai) {
        return;
    }
    for (uint32_t i = 0; i < ai->npcs.count; i++) {
        WorldNpc *npc = slots_at(&ai->npcs, i);
        free(npc ? npc->name : NULL);
    }
    free(ai->npcs.items);
    free(ai->events.items);
    npc_library_release(ai->library);
    free(ai);
}

static void free_snapshot(void *memory) {
    free(((NpcCapture *)memory)->items);
}

const WorldSystem ai_system = {"NPCs",
                               create,
                               destroy,
                               .decide = npcs_decide,
                               .conclude = npcs_conclude,
                               .tag = "NPCS",
                               .version = 1,
                               .save = npcs_save,
                               .restore = npcs_restore,
                               .snapshot = npcs_snapshot,
                               .free_snapshot = free_snapshot,
                               .snapshot_memory_size = sizeof(NpcCapture)};
