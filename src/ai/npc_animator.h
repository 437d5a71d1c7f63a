// The animation controller: it hears an NPC's events and picks what plays. It knows nothing of tasks.
#pragma once

#include "ai/npc_type.h"

typedef struct NpcAnimator {
    Playback playback; // its pair does not exist if the type has no atlas
    uint32_t gait;     // the last one heard, which plays whenever nothing else does
    uint32_t event;    // that is playing
} NpcAnimator;

NpcAnimator npc_animator_start(const NpcType *type, uint32_t seed);
// Lets time pass, then hears a set of events. After death it hears no more.
void npc_animator_step(NpcAnimator *animator, const NpcType *type, uint32_t events, float seconds);
// Whether it is dead, and has played its death to the end.
bool npc_animator_is_over(const NpcAnimator *animator, const NpcType *type);
