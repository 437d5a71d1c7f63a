// Picks an NPC's flip-book from its events. It knows nothing of tasks.
#pragma once

#include "ai/npc_type.h"

typedef struct NpcAnimator {
    FlipbookPlayback playback; // its pair does not exist if the type has no atlas
    uint32_t gait;             // the latest gait event, which plays whenever no one-shot does
    uint32_t event;            // the event whose animation is playing
} NpcAnimator;

NpcAnimator npc_animator_start(const NpcType *type, uint32_t seed);
// Advances the animation, then handles a mask of events. Events after death are ignored.
void npc_animator_step(NpcAnimator *animator, const NpcType *type, uint32_t events, float seconds);
// Whether the NPC is dead and its death animation has finished.
bool npc_animator_death_finished(const NpcAnimator *animator, const NpcType *type);
