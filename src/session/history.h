// Checkpoints for rewinding: saves of a world and of its rules' state. The first, of tick 0, is never dropped.
#pragma once

#include "base/memory.h"
#include "keel/world.h"

// A save with the static bodies. Later checkpoints leave those out, and share it, until one of them changes.
typedef struct BaseSave {
    void *bytes;
    size_t size;
    uint32_t users;
    struct HeldShapes *shapes;
} BaseSave;

typedef struct Checkpoint {
    uint64_t tick;
    BaseSave *base;
    void *save, *state;        // the save is NULL if the base is of this tick
    size_t size;               // of the save that was made at this tick
    struct HeldShapes *shapes; // those of `save`
} Checkpoint;

// Oldest first. Starts zeroed.
typedef struct History {
    Checkpoint *items;
    uint32_t count, capacity;
    uint64_t static_stamp; // the world's, when it last had the static bodies of the newest checkpoint
} History;

bool history_add(History *history, keel_world *world, const void *state, size_t state_size);
// Drops the checkpoints before `tick`, and then the oldest until the rest fit the memory budget.
void history_drop_before(History *history, uint64_t tick);
// Among the checkpoints from `earliest` on, the tick of the latest at or before `tick`, else of the oldest. UINT64_MAX
// if there are none.
uint64_t history_find(const History *history, uint64_t tick, uint64_t earliest);
// Also drops the later checkpoints.
bool history_restore(History *history, uint64_t tick, keel_world *world, void *state, size_t state_size);
// Call it before the world is destroyed.
void history_free(History *history);
