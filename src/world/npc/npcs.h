// What the scene loader and the trace writer need of a world's NPCs.
#pragma once

#include "scene/scene.h"

// Adds a scene's NPC files and NPCs to a new world, after its characters and sprites.
bool npcs_populate(keel_world *world, const Scene *scene);

// For iterating over NPC slots. A free slot gives an id of 0.
uint32_t world_npc_end(const keel_world *world);
keel_npc world_npc_at(const keel_world *world, uint32_t index);
// The NPC's name, or else "npcs[i]", for the caller to free.
char *world_npc_label(const keel_world *world, keel_npc npc);
