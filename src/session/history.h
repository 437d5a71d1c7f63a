// Saves of a world and its rules' state, to go back to. The first, of tick 0, is never dropped.
#pragma once

#include "base/memory.h"
#include "keel/world.h"

typedef struct Checkpoint {
    uint64_t tick;
    void *save, *state;
    size_t size; // of the save
} Checkpoint;

// Starts zeroed.
typedef struct History {
    ARRAY(Checkpoint) checkpoints; // oldest first
} History;

bool history_add(History *history, keel_world *world, const void *state, size_t state_size);
// Drops those before `tick`, and then the oldest until the rest fit in memory.
void history_forget_before(History *history, uint64_t tick);
// The tick of the latest at or before `tick`, among those from `earliest` on; failing that, of the oldest among them;
// failing that, UINT64_MAX.
uint64_t history_find(const History *history, uint64_t tick, uint64_t earliest);
// Also drops the later ones.
bool history_restore(History *history, uint64_t tick, keel_world *world, void *state, size_t state_size);
void history_free(History *history);
