// The solver's one launch on a CPU, where a launch costs as much as a thousand contacts and moves data between cores. A
// worker on each core goes through all the steps. It first claims the parts that it had in the step before, and then
// steals what is left. Results do not depend on which worker takes which part.
#pragma once

#include "kernels/physics/solver/level_list.cl"
#include "kernels/physics/solver/solver_batches.cl"

// In lane groups of contacts.
#define MIN_PART (128 / LANES)
#define JOINT_WORK 2
// How many times a worker polls for the end of a step: about 0.1 ms, and more for large parts.
#define SPIN_LIMIT 300000
#define SPINS_PER_GROUP 4000

INLINE uint work_in(const Solver *solver, SolverStep step) {
    const global Tick *tick = solver->tick;
    if (step.colour == NO_INDEX) {
        uint groups = divide_up(solver->slots.count, LANES);
        return step.stage == STAGE_NONE || (step.stage == STAGE_APPLY_OVERFLOW && !tick->overflow_count)
                   ? 0
                   : divide_up(groups, 4);
    }
    Colour span = colour_span(solver, step.colour);
    return divide_up(span.count, LANES) +
           (IS_REFLECTION(step.stage) ? 0 : JOINT_WORK * divide_up(span.joint_count, LANES));
}

// A barrier that cannot deadlock. A worker waits only for parts that another has begun, and quits if that takes long,
// because the other may need its core. The last to finish a step never waits, so one worker always remains.
INLINE bool wait_until(volatile global uint *finished, uint wanted, uint spins) {
    while (*finished < wanted && spins > 0) {
        spins--;
    }
    bool has_finished = atomic_add(finished, 0) >= wanted;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return has_finished;
}

INLINE global LevelLists *lists_after(global WorkCounter *work_counters) {
    return (global LevelLists *)(work_counters + 1 + get_num_groups(0) * PARTS_PER_WORKER);
}

// How far a worker has come, in steps and in their parts.
typedef struct Progress {
    uint steps, parts;
} Progress;

// The counters start at zero. The first counts finished parts; each of the rest is the last step that claimed a part.
// Returns false if this worker must quit.
INLINE bool share_step(Solver *solver, SolverStep step, Progress *progress, global WorkCounter *work_counters) {
    uint workers = get_num_groups(0), max_parts = workers > 1 ? workers * PARTS_PER_WORKER : 1;
    uint work = work_in(solver, step), parts = min(divide_up(work, MIN_PART), max_parts), done = 0;
    uint home = get_group_id(0) * parts / workers, own = (get_group_id(0) + 1) * parts / workers - home;
    uint number = ++progress->steps, wanted = progress->parts += parts;
    solver->share.count = parts;
    for (uint turn = 0; turn < parts; turn++) {
        // Steal from the far end of the others' parts, so that the same parts are usually stolen.
        solver->share.index = turn < own ? home + turn : (home + parts + own - 1 - turn) % parts;
        volatile global uint *claim = &work_counters[1 + solver->share.index].value;
        if (*claim < number && atomic_max(claim, number) < number) {
            if (step.stage == STAGE_LIST) {
                list_level(solver, lists_after(work_counters));
            } else {
                run_step(solver, step);
            }
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            done++;
        }
    }
    bool was_last = parts == 0 || (done && atomic_add(&work_counters->value, done) + done == wanted);
    return was_last || wait_until(&work_counters->value, wanted, SPIN_LIMIT + SPINS_PER_GROUP * (work / parts));
}

CPU_OUTLINE void run_shared_steps(const Solver *all, global WorkCounter *work_counters) {
    global LevelLists *lists = lists_after(work_counters);
    Progress progress = {0, 0};
    for (uint level = 0; level < SUBSTEP_LEVELS; level++) {
        Solver solver = *all;
        SolverPlan plan = plan_for_level(all->tick, level);
        int count = enter_level(&solver, level) ? plan.step_count : 0;
        for (int i = count && needs_level_lists(all->tick) ? -1 : 0; i < count; i++) {
            SolverStep step = i < 0 ? (SolverStep){STAGE_LIST, NO_INDEX, 0} : solver_step(plan, i);
            if (!share_step(&solver, step, &progress, work_counters)) {
                return;
            }
            if (i < 0) {
                solver.colours = lists->colours[level], solver.constraint_pairs = level_pairs(lists);
            }
        }
    }
}

// Runs every solver step, with one worker for each work-group: in batches if the awake list could be cut.
KERNEL solve_on_cpu(SOLVER_PARAMETERS, global WorkCounter *work_counters, const global Batches *batches,
                    const global uint *owners, const global uint *owner_counts) {
    if (get_local_id(0) != 0 || tick->halt) {
        return;
    }
    Solver solver = SOLVER;
    if (batch_count(tick) && batches->largest != NO_INDEX && !tick->overflow_count) {
        Owners order = {owners, owner_counts, words_per_class(tick)};
        run_batches(&solver, batches, &order, &work_counters->value);
    } else {
        run_shared_steps(&solver, work_counters);
    }
}
