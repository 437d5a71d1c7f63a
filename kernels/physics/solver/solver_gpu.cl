// The solver's kernels on a GPU.
#pragma once

#include "kernels/physics/solver/solver.cl"

// Each runs one step: on bodies, preparing a colour's contacts, solving them, or solving its joints. They are separate
// because a GPU gives a whole kernel the register count of its largest branch.
#define STAGE_KERNEL(name, call)                                                                                       \
    KERNEL name(SOLVER_PARAMETERS, uint stage, uint colour) {                                                          \
        (void)stage, (void)colour;                                                                                     \
        Solver solver = SOLVER;                                                                                        \
        if (!tick->halt) {                                                                                             \
            call;                                                                                                      \
        }                                                                                                              \
    }

STAGE_KERNEL(solve_bodies, run_body_stage(&solver, stage))
STAGE_KERNEL(prepare_colour, prepare_contacts(&solver, colour))
STAGE_KERNEL(solve_colour, run_contact_stage(&solver, stage, colour))
STAGE_KERNEL(solve_colour_joints, solve_joints(&solver, stage, colour))

// Runs consecutive small steps in one work-group, because a launch for each would cost more than its work.
KERNEL solve_in_one_group(SOLVER_PARAMETERS, const global SolverStep *steps, uint first, uint end) {
    for (uint i = first; i < end; i++) {
        Solver solver = SOLVER;
        if (!tick->halt) {
            run_step(&solver, steps[i]);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
