// The solver's kernels on a GPU.
#pragma once

#include "kernels/physics/solver/solver.cl"

// Several kernels rather than one, because a GPU gives every stage of a kernel the registers of its largest.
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
STAGE_KERNEL(sweep_colour, run_sweep(&solver, stage, colour))
STAGE_KERNEL(sweep_joints, solve_joints(&solver, stage, colour))

// Launches would cost small steps more than their work, so one work-group takes a run of them.
KERNEL solve_in_one_group(SOLVER_PARAMETERS, const global SolverStep *steps, uint first_step, uint step_end) {
    for (uint i = first_step; i < step_end; i++) {
        Solver solver = SOLVER;
        if (!tick->halt) {
            run_step(&solver, steps[i]);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
