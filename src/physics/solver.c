// Plans and launches the solver's steps.
#include "physics/state.h"

// Up to this many lane groups, one work-group is faster than a launch for each step.
enum { SMALL_WORLD_GROUPS = 512 };

static void plan_bodies(Physics *physics, uint32_t stage) {
    physics->steps.items[physics->steps.count++] = (SolverStep){stage, NO_INDEX};
}

// The constraints that spilled come last, and the next step on bodies takes in what they did.
static void plan_sweep(Physics *physics, uint32_t stage) {
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        physics->steps.items[physics->steps.count++] = (SolverStep){stage, colour};
    }
}

bool solver_plan(Physics *physics) {
    size_t most_steps = (2 * physics->substeps + 3) * (MAX_COLOURS + 2);
    if (!ARRAY_RESERVE(physics->steps, most_steps)) {
        return false;
    }
    buffer_reserve(physics->device, &physics->other.steps, most_steps * sizeof(SolverStep));
    physics->steps.count = 0;
    plan_bodies(physics, STAGE_LOAD);
    plan_sweep(physics, STAGE_PREPARE);
    plan_bodies(physics, STAGE_ABSORB);
    for (uint32_t substep = 1; substep <= physics->substeps; substep++) {
        bool is_last = substep == physics->substeps;
        plan_sweep(physics, STAGE_SOLVE);
        plan_bodies(physics, STAGE_ADVANCE);
        plan_sweep(physics, is_last ? STAGE_FINISH : STAGE_RELAX);
        plan_bodies(physics, is_last ? STAGE_ABSORB : STAGE_KICK);
    }
    if (physics->next.bounces) {
        plan_sweep(physics, STAGE_BOUNCE);
        plan_bodies(physics, STAGE_ABSORB);
    }
    return true;
}

static uint32_t constraint_guess(const Physics *physics, uint32_t colour) {
    bool is_spill = colour == physics->next.colour_limit;
    uint32_t count = is_spill ? physics->last.spill_count : physics->last.colours[colour].count;
    return count + count / 16 + physics->added_count / 2;
}

#define SOLVER_BUFFERS(physics)                                                                                        \
    &(physics)->other.tick, &(physics)->pair.pairs, &(physics)->pair.manifolds, &(physics)->body.graph,                \
        &(physics)->body.poses, &(physics)->body.motions, &(physics)->masses.buffer, &(physics)->body.awake,           \
        &(physics)->pair.constraint_pairs, &(physics)->pair.constraints, &(physics)->body.velocities,                  \
        &(physics)->body.unconstrained, &(physics)->body.kicks, &(physics)->body.displacements,                        \
        &(physics)->body.mobilities, &(physics)->body.spills, &(physics)->body.loads, &(physics)->other.joints,        \
        &(physics)->pair.scratch

void solver_enqueue(Physics *physics) {
    // A joint is a work-item's whole task, and costs several lane groups of contacts.
    uint32_t work = awake_guess(physics) + physics->next.joint_count * 2 * physics->lanes,
             step_count = physics->steps.count;
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        work += constraint_guess(physics, colour);
    }
    if (lane_groups(physics, work) <= SMALL_WORLD_GROUPS) {
        buffer_write(physics->device, &physics->other.steps, 0, physics->steps.items, step_count * sizeof(SolverStep));
        LAUNCH(physics->program, "solve_small_world", 1, SOLVER_BUFFERS(physics), &physics->other.steps, step_count);
        return;
    }
    for (const SolverStep *step = physics->steps.items; step < physics->steps.items + step_count; step++) {
        bool on_bodies = step->colour == NO_INDEX;
        const char *kernel = on_bodies                      ? "solve_bodies"
                             : step->stage == STAGE_PREPARE ? "prepare_colour"
                                                            : "sweep_colour";
        uint32_t groups =
            lane_groups(physics, on_bodies ? awake_guess(physics) : constraint_guess(physics, step->colour));
        LAUNCH(physics->program, kernel, groups, SOLVER_BUFFERS(physics), step->stage, step->colour);
        if (!on_bodies && physics->next.joint_count) {
            uint32_t joints = step->colour == physics->next.colour_limit
                                  ? physics->last.spill_count
                                  : physics->last.colours[step->colour].joint_count;
            LAUNCH(physics->program, "sweep_joints", joints + physics->added_count, SOLVER_BUFFERS(physics),
                   step->stage, step->colour);
        }
    }
}
