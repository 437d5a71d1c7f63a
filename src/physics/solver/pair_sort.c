// Decides when to reorder the pair tables into the solver's order, and launches the kernels that do it.
#include "physics/physics_internal.h"

// Fewer constraints than this stay in cache in any order.
enum { FEW_CONSTRAINTS = 4096 };
// The cost of sorting one pair, in units of one constraint being out of place for one tick.
enum { COST_PER_PAIR = 2 };
enum { ROW_SIZE = 32, MAX_ROWS_AT_ONCE = 2 };

static uint32_t constraints_in(const Tick *tick) {
    uint32_t count = tick->overflow_count;
    for (uint32_t colour = 0; colour < tick->colour_limit; colour++) {
        count += tick->colours[colour].count + tick->colours[colour].joint_count;
    }
    return count;
}

// The solver's constraint buffer is idle between ticks, and serves as scratch space.
static void move_table(Physics *physics, const Buffer *table, size_t entry_size) {
    const Buffer *sources = &physics->pair.sources, *spare = &physics->pair.constraints;
    uint32_t pair_end = physics->next.pair_end, rows = (uint32_t)(entry_size / ROW_SIZE),
             width = MIN(rows, MAX_ROWS_AT_ONCE);
    for (uint32_t first_row = 0; first_row < rows; first_row += width) {
        LAUNCH(physics->program, "gather_rows", pair_end, pair_end, rows, first_row, width, sources, table, spare);
        LAUNCH(physics->program, "store_rows", pair_end, pair_end, rows, first_row, width, spare, table);
    }
}

static void sort_pairs(Physics *physics) {
    PairBuffers *pair = &physics->pair;
    Tick *next = &physics->next;
    uint32_t pair_end = next->pair_end;
    // The sort leaves no free slots, so the free list's buffer can hold the prefix sum.
    const Buffer *idle = &pair->free_slots;
    LAUNCH(physics->program, "mark_idle_pairs", pair_end, pair_end, &pair->pairs, &physics->body.graph,
           NAMED(is_idle, idle));
    sorter_scan(&physics->sorter, idle, idle, (DeviceCount){.guess = pair_end});
    LAUNCH(physics->program, "list_sources", pair_end, &physics->other.tick, pair_end, NAMED(idle_before, idle),
           &pair->constraint_pairs, &pair->sources);
    move_table(physics, &pair->pairs, sizeof(Pair));
    move_table(physics, &pair->built_at, sizeof(Pose));
    move_table(physics, &pair->manifolds, MANIFOLD_SIZE(physics->dimensions));
    buffer_fill(physics->device, &pair->dormant, 0, 0, pair->dormant.size);
    if (next->joint_count) {
        LAUNCH(physics->program, "relink_joints", pair_end, pair_end, &pair->pairs, &physics->other.joints);
    }
    mid_phase_relink(physics);
    relink_sensors(physics);
    next->pair_end -= next->free_count;
    next->free_count = 0;
}

// Sorts once the accumulated cost of the disorder exceeds the cost of sorting.
void sort_pairs_if_due(Physics *physics) {
    PairDisorder *disorder = &physics->disorder;
    uint32_t count = constraints_in(&physics->last), pair_end = physics->next.pair_end;
    uint32_t arrived = MAX(physics->last.pending_count, count - MIN(count, disorder->constraints));
    disorder->constraints = count;
    disorder->displaced = MIN(disorder->displaced + arrived, count);
    disorder->cost += count > FEW_CONSTRAINTS ? disorder->displaced : 0;
    bool has_room = physics->pair.constraints.size >= (size_t)pair_end * MAX_ROWS_AT_ONCE * ROW_SIZE;
    if (disorder->cost > (uint64_t)COST_PER_PAIR * pair_end && count > 0 && has_room) {
        sort_pairs(physics);
        *disorder = (PairDisorder){.constraints = count};
    }
}
