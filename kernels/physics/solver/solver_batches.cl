// Solves independent batches on a CPU. A worker reuses one arena for all its batches, so it stays in cache.
#pragma once

#include "kernels/physics/solver/batches.cl"
#include "kernels/physics/solver/solver.cl"

typedef char ColourTableFits[sizeof(Colour) * (MAX_COLOURS + 2) <= sizeof(Constraint) ? 1 : -1];

// Copies a batch's part of each colour from the list of all constraints.
INLINE void list_batch(const Solver *all, Owners owners, Span slots, global Colour *colours, global uint *list) {
    uint next = 0;
    for (uint colour = 0; colour <= all->tick->colour_limit; colour++) {
        Colour whole = colour_span(all, colour), part = {divide_up(next, LANES) * LANES, 0, 0};
        next = part.first;
        // The order bits of an empty colour may be out of date.
        for (uint kind = 0; kind < POINT_CLASSES && whole.count + whole.joint_count; kind++) {
            uint row = colour * POINT_CLASSES + kind, skipped = owners_before(owners, colour * POINT_CLASSES, 0);
            uint first = owners_before(owners, row, slots.first) - skipped;
            uint count = owners_before(owners, row, slots.first + slots.count) - skipped - first;
            for (uint i = 0; i < count; i++) {
                list[next++] = all->constraint_pairs[whole.first + first + i];
            }
            *(kind == POINT_CLASSES - 1 ? &part.joint_count : &part.count) += count;
        }
        colours[colour] = part;
    }
}

INLINE void run_level(Solver solver, uint level) {
    SolverPlan plan = plan_for_level(solver.tick, level);
    uint count = enter_level(&solver, level) ? plan.step_count : 0;
    // Batches are at different sweeps, so each keeps its own record, after its colour table.
    solver.last_reflection = (global uint *)(solver.colours + MAX_COLOURS + 1);
    *solver.last_reflection = 0;
    for (uint i = 0; i < count; i++) {
        run_step(&solver, solver_step(plan, i));
    }
}

CPU_OUTLINE void run_batches(const Solver *all, const global Batches *batches, const Owners *owners,
                             global uint *taken) {
    const global Tick *tick = all->tick;
    if ((get_group_id(0) + 1) * batches->largest > tick->constraint_room) {
        return;
    }
    global Constraint *arena = all->constraints + get_group_id(0) * batches->largest / LANES;
    global Colour *colours = (global Colour *)arena;
    global uint *list = (global uint *)(arena + COLOUR_TABLE_SIZE / LANES);
    for (uint batch; (batch = atomic_inc(taken)) < batch_count(tick);) {
        uint first = batch_start(tick, batches, batch);
        Solver solver = *all;
        solver.slots = (Span){first, batch_start(tick, batches, batch + 1) - first};
        list_batch(all, *owners, solver.slots, colours, list);
        solver.colours = colours, solver.constraint_pairs = list, solver.share = (Share){0, 1};
        solver.is_cached = true;
        solver.constraints = arena + (COLOUR_TABLE_SIZE + pair_list_size(colours[tick->colour_limit].first)) / LANES;
        solver.first_joint_group =
            get_group_id(0) * min(batches->largest, joint_room(tick->joint_count, LANES)) / LANES;
        for (uint level = 0; level < SUBSTEP_LEVELS; level++) {
            run_level(solver, level);
        }
    }
}
