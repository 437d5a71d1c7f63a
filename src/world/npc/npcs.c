// Adds a scene's NPCs to a world, and lists a world's NPCs.
#include "world/npc/npcs.h"

#include "world/npc/npc_system.h"

bool npcs_populate(keel_world *world, const Scene *scene) {
    bool ok = true;
    log_set_muted(true); // the scene reader has already logged these files' warnings
    for (uint32_t i = 0; ok && i < scene->npc_file_count; i++) {
        ok = keel_npc_types_load(world, scene->npc_files[i].path);
    }
    log_set_muted(false);
    for (uint32_t i = 0; ok && i < scene->npc_count; i++) {
        ok = keel_npc_add(world, &scene->npcs[i]).id || FAIL_IN("npcs[%u]", i);
    }
    return ok || FAIL_IN("%s", scene->path);
}

uint32_t world_npc_end(const keel_world *world) {
    return world->ai->npcs.count;
}

keel_npc world_npc_at(const keel_world *world, uint32_t index) {
    const Slot *slot = slots_at(&world->ai->npcs, index);
    return (keel_npc){slot ? slot->id : 0};
}

char *world_npc_label(const keel_world *world, keel_npc npc) {
    const WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    return found && found->name ? text_copy(found->name) : text_format("npcs[%u]", (uint32_t)npc.id - 1);
}
