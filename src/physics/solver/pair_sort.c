// Decides when the pairs are put in the solver's order again, and has it done.
#include "physics/physics_internal.h"

// Fewer constraints than this stay in a cache in any order.
enum { FEW_CONSTRAINTS = 4096 };
// What tidying costs for each pair, in ticks of one constraint out of its place.
enum { COST_PER_PAIR = 2 };
enum { ROW_SIZE = 32, MOST_ROWS_AT_ONCE = 2 };

static uint32_t constraints_in(const Tick *tick) {
    uint32_t count = tick->spill_count;
    for (uint32_t colour = 0; colour < tick->colour_limit; colour++) {
        count += tick->colours[colour].count + tick->colours[colour].joint_count;
    }
    return count;
}

// The solver's working memory is the spare room.
static void move_table(Physics *physics, const Buffer *table, size_t entry_size) {
    const Buffer *sources = &physics->pair.scratch, *spare = &physics->pair.constraints;
    uint32_t end = physics->next.pair_end, rows = (uint32_t)(entry_size / ROW_SIZE),
             width = MIN(rows, MOST_ROWS_AT_ONCE);
    for (uint32_t first = 0; first < rows; first += width) {
        LAUNCH(physics->program, "take_rows", end, end, rows, first, width, sources, table, spare);
        LAUNCH(physics->program, "put_rows", end, end, rows, first, width, spare, table);
    }
}

static void tidy(Physics *physics) {
    PairBuffers *pair = &physics->pair;
    Tick *next = &physics->next;
    uint32_t end = next->pair_end;
    // No slot will be free, so their list can hold the counts.
    const Buffer *idle = &pair->free_slots;
    LAUNCH(physics->program, "mark_idle_pairs", end, end, &pair->pairs, &physics->body.graph, idle);
    sorter_scan(&physics->ordering, idle, idle, (DeviceCount){.guess = end});
    LAUNCH(physics->program, "list_sources", end, &physics->other.tick, end, idle, &pair->constraint_pairs,
           &pair->scratch);
    move_table(physics, &pair->pairs, sizeof(Pair));
    move_table(physics, &pair->built_at, sizeof(Pose));
    move_table(physics, &pair->manifolds, MANIFOLD_SIZE(physics->dimensions));
    buffer_fill(physics->device, &pair->dormant, 0, 0, pair->dormant.size);
    if (next->joint_count) {
        LAUNCH(physics->program, "tell_joints", end, end, &pair->pairs, &physics->other.joints);
    }
    next->pair_end -= next->free_count;
    next->free_count = 0;
}

// It is done once the disorder has cost as much as mending it will.
void tidy_pairs_if_due(Physics *physics) {
    Disorder *disorder = &physics->disorder;
    uint32_t count = constraints_in(&physics->last), end = physics->next.pair_end;
    uint32_t arrived = MAX(physics->last.pending_count, count - MIN(count, disorder->constraints));
    disorder->constraints = count;
    disorder->displaced = MIN(disorder->displaced + arrived, count);
    disorder->cost += count > FEW_CONSTRAINTS ? disorder->displaced : 0;
    bool has_room = physics->pair.constraints.size >= (size_t)end * MOST_ROWS_AT_ONCE * ROW_SIZE;
    if (disorder->cost > (uint64_t)COST_PER_PAIR * end && count > 0 && has_room) {
        tidy(physics);
        *disorder = (Disorder){.constraints = count};
    }
}
