// Keeps, finds and restores the checkpoints of a session.
#include "session/history.h"

#include "world/world.h"

#include <inttypes.h>
#include <string.h>

static const size_t memory_budget = (size_t)256 << 20;

bool history_add(History *history, keel_world *world, const void *state, size_t state_size) {
    Checkpoint checkpoint = {.tick = world_tick_count(world), .state = allocate(1, state_size)};
    checkpoint.save = checkpoint.state ? world_checkpoint(world, &checkpoint.size) : NULL;
    if (!checkpoint.save || !ARRAY_PUSH(*history, checkpoint)) {
        free(checkpoint.save);
        free(checkpoint.state);
        return false;
    }
    memcpy(checkpoint.state, state, state_size);
    return true;
}

static void drop(History *history, uint32_t first, uint32_t end) {
    Checkpoint *items = history->items;
    if (first >= end) {
        return;
    }
    for (uint32_t i = first; i < end; i++) {
        free(items[i].save);
        free(items[i].state);
    }
    memmove(items + first, items + end, (history->count - end) * sizeof *items);
    history->count -= end - first;
}

void history_drop_before(History *history, uint64_t tick) {
    const Checkpoint *items = history->items;
    uint32_t kept = history->count;
    for (size_t bytes = 0; kept > 1 && items[kept - 1].tick >= tick && bytes < memory_budget; kept--) {
        bytes += items[kept - 1].size;
    }
    drop(history, 1, kept);
}

uint64_t history_find(const History *history, uint64_t tick, uint64_t earliest) {
    uint64_t found = UINT64_MAX;
    for (uint32_t i = 0; i < history->count; i++) {
        uint64_t each = history->items[i].tick;
        found = each >= earliest && (each <= tick || found == UINT64_MAX) ? each : found;
    }
    return found;
}

bool history_restore(History *history, uint64_t tick, keel_world *world, void *state, size_t state_size) {
    for (uint32_t i = 0; i < history->count; i++) {
        const Checkpoint *checkpoint = &history->items[i];
        if (checkpoint->tick == tick) {
            if (!keel_world_restore(world, checkpoint->save, checkpoint->size)) {
                return false;
            }
            memcpy(state, checkpoint->state, state_size);
            drop(history, i + 1, history->count);
            return true;
        }
    }
    return FAIL("there is no save of tick %" PRIu64 " to go back to", tick);
}

void history_free(History *history) {
    drop(history, 0, history->count);
    free(history->items);
}
