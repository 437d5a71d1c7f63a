// Keeps, finds and restores the checkpoints of a session.
#include "session/history.h"

#include "world/world.h"

#include <inttypes.h>
#include <string.h>

static const size_t memory_budget = (size_t)256 << 20;

static void free_checkpoint(Checkpoint *checkpoint) {
    if (checkpoint->base && --checkpoint->base->users == 0) {
        world_release_shapes(checkpoint->base->shapes);
        free(checkpoint->base->bytes);
        free(checkpoint->base);
    }
    world_release_shapes(checkpoint->shapes);
    free(checkpoint->save);
    free(checkpoint->state);
}

// The base whose static bodies the world has now, or NULL.
static BaseSave *current_base(const History *history, const keel_world *world) {
    bool is_current = history->count && history->static_stamp == world_static_stamp(world);
    return is_current ? history->items[history->count - 1].base : NULL;
}

static bool save_into(Checkpoint *checkpoint, BaseSave *shared, keel_world *world) {
    checkpoint->base = shared ? shared : NEW(BaseSave, 1);
    if (!checkpoint->base) {
        return false;
    }
    checkpoint->base->users++;
    void *bytes = world_checkpoint(world, shared != NULL, &checkpoint->size);
    HeldShapes *shapes = bytes ? world_hold_shapes(world, shared != NULL) : NULL;
    if (shared) {
        checkpoint->save = bytes;
        checkpoint->shapes = shapes;
    } else {
        *checkpoint->base = (BaseSave){bytes, checkpoint->size, 1, shapes};
    }
    return shapes != NULL;
}

bool history_add(History *history, keel_world *world, const void *state, size_t state_size) {
    Checkpoint checkpoint = {.tick = world_tick_count(world), .state = allocate(1, state_size)};
    if (!checkpoint.state || !save_into(&checkpoint, current_base(history, world), world) ||
        !ARRAY_PUSH(*history, checkpoint)) {
        free_checkpoint(&checkpoint);
        return false;
    }
    memcpy(checkpoint.state, state, state_size);
    history->static_stamp = world_static_stamp(world);
    return true;
}

static void drop(History *history, uint32_t first, uint32_t end) {
    Checkpoint *items = history->items;
    if (first >= end) {
        return;
    }
    for (uint32_t i = first; i < end; i++) {
        free_checkpoint(&items[i]);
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
            const BaseSave *base = checkpoint->base;
            bool needs_base = !checkpoint->save || base != current_base(history, world);
            if ((needs_base && !world_restore_checkpoint(world, base->bytes, base->size)) ||
                (checkpoint->save && !world_restore_checkpoint(world, checkpoint->save, checkpoint->size))) {
                return false;
            }
            history->static_stamp = world_static_stamp(world);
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
