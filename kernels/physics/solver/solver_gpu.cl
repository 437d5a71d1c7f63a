// The solver's kernels on a GPU.
#pragma once

#include "kernels/physics/solver/solver.cl"

// Each runs one step: on bodies, preparing a colour's contacts, solving them, or solving its joints. They are separate
// because a GPU gives a whole kernel the register count of its largest branch.
#define STAGE_KERNEL(name, call)                                                                                       \
    KERNEL name(SOLVER_PARAMETERS, uint level, uint stage, uint colour, uint sweep) {                                  \
        (void)stage, (void)colour, (void)sweep;                                                                        \
        Solver solver = SOLVER;                                                                                        \
        if (!tick->halt && enter_level(&solver, level)) {                                                              \
            call;                                                                                                      \
        }                                                                                                              \
    }

STAGE_KERNEL(solve_bodies, run_body_stage(&solver, stage))
STAGE_KERNEL(prepare_colour, prepare_contacts(&solver, colour))
STAGE_KERNEL(solve_colour, run_contact_stage(&solver, (SolverStep){stage, colour, sweep}))
STAGE_KERNEL(solve_colour_joints, solve_joints(&solver, stage, colour))

// Four times a GPU's usual size, and still 1 if that had to fall so far. A CPU would run the extra work-items in turn.
#define LARGE_GROUP_SIZE (CPU_DEVICE || GROUP_SIZE == 1 ? GROUP_SIZE : GROUP_SIZE < 64 ? 4 * GROUP_SIZE : 256)

// Runs consecutive small steps of each of the `levels` in one work-group, because a launch for each would cost more
// than its work. `end` may be past a level's last step.
kernel AS_WRITTEN __attribute__((reqd_work_group_size(LARGE_GROUP_SIZE, 1, 1))) void
solve_in_one_group(SOLVER_PARAMETERS, uint levels, uint first, uint end) {
    for (uint level = 0, i = first; level < SUBSTEP_LEVELS;) {
        Solver solver = SOLVER;
        SolverPlan plan = plan_for_level(tick, level);
        bool has_work =
            !tick->halt && levels >> level & 1 && i < min(end, plan.step_count) && enter_level(&solver, level);
        if (has_work) {
            run_step(&solver, solver_step(plan, i));
        }
        level += !has_work, i = has_work ? i + 1 : first;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
