// The solver's work on bodies, and its steps.
#pragma once

#include "kernels/physics/joint/joint_solve.cl"
#include "kernels/physics/solver/contact_prepare.cl"
#include "kernels/physics/solver/contact_solve.cl"

INLINE Fields world_mobility(Fields mass, Quat rotation) {
#if DIMENSIONS == 3
    Vec x = quat_rotate(rotation, vec(1, 0, 0)), y = quat_rotate(rotation, vec(0, 1, 0)), z = vec_cross(x, y);
    Vec first = vec(x.x, y.x, z.x), second = vec(x.y, y.y, z.y), third = vec(x.z, y.z, z.z), inverse = vec_at(mass, 1);
    Vec first_scaled = vec_mul(first, inverse), second_scaled = vec_mul(second, inverse);
    return (Fields){{mass.at[0], vec_dot(first_scaled, first), vec_dot(second_scaled, second),
                     vec_dot(vec_mul(third, inverse), third), vec_dot(first_scaled, second),
                     vec_dot(first_scaled, third), vec_dot(second_scaled, third), 0}};
#else
    (void)rotation;
    return (Fields){{mass.at[0], mass.at[3]}};
#endif
}

// Idle lanes get slot 0, whose rows stay zero and stand for every body that is still.
INLINE Index slots_in(Span slots, uint group) {
    Index place = group * LANES + LANE_NUMBERS;
    return place < slots.count ? slots.first + place : (Index)0;
}

OUTLINE void load_bodies_for_tick(const Solver *solver) {
    const global Tick *tick = solver->tick;
    Vec gravity = vec(tick->gravity[0], tick->gravity[1], tick->gravity[2]);
    FOR_SHARE (group, solver, divide_up(solver->slots.count, LANES)) {
        Index slot = slots_in(solver->slots, group), body = gather_index(solver->awake, slot);
        Fields mass = gather(solver->masses, body), motion = gather(solver->motions, body);
        Twist kick = {linear_of(vec_scale(gravity, mass.at[6] * tick->substep)), {{0}}}, none = {{{0}}, {{0}}};
        Fields mobility = world_mobility(mass, quat_at(gather(solver->poses, body), 4));
        if (tick->has_loads) {
            Fields load = gather(solver->loads, body);
            UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
                mobility.at[i] /= 1.0f + load.at[3];
            }
            Mobility inverse = {.linear = mobility.at[0]};
            UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
                inverse.angular[i] = mobility.at[i + 1];
            }
            kick.linear = linear_add(kick.linear, linear_of(vec_at(load, 0)), inverse.linear * tick->substep);
            kick.angular = angular_add(kick.angular, respond(inverse, angular_of(vec_at(load, 4))), tick->substep);
        }
        Twist velocity = {
            linear_add(kick.linear, linear_of(vec_at(motion, 0)), 1.0f / (1.0f + mass.at[4] * tick->duration)),
            angular_add(kick.angular, angular_of(vec_at(motion, 4)), 1.0f / (1.0f + mass.at[5] * tick->duration))};
        scatter_twists(solver->kicks, slot, kick);
        scatter_twists(solver->velocities, slot, velocity);
        scatter_twists(solver->unconstrained, slot, velocity);
        scatter_twists(solver->displacements, slot, none);
        scatter(solver->mobilities, slot, 0, mobility);
    }
}

// Takes in what the spilled constraints left, and then moves the body or starts its next substep.
INLINE void step_body(const Solver *solver, uint slot, uint stage, bool any_spilled) {
    Row velocity = solver->velocities[slot];
    if (any_spilled) {
        velocity += convert_row(solver->spills[slot]) * (1 / FIXED_ONE);
        solver->spills[slot] = 0;
    }
    if (stage == STAGE_ADVANCE) {
        solver->displacements[slot] += velocity * solver->tick->substep;
    }
    if (stage == STAGE_KICK) {
        // All that the constraints did to this body in one substep is their warm start for the next, so that takes no
        // sweep over them.
        Row warm_start = velocity - solver->unconstrained[slot];
        velocity += solver->kicks[slot];
        solver->unconstrained[slot] = velocity;
        velocity += warm_start;
    }
    if (any_spilled || stage == STAGE_KICK) {
        solver->velocities[slot] = velocity;
    }
}

OUTLINE void step_bodies(const Solver *solver, uint stage) {
    bool any_spilled = solver->tick->spill_count > 0;
    uint count = any_spilled || stage != STAGE_ABSORB ? solver->slots.count : 0;
    FOR_SHARE (group, solver, divide_up(count, LANES)) {
        for (uint i = group * LANES; i < min(count, (group + 1) * LANES); i++) {
            step_body(solver, solver->slots.first + i, stage, any_spilled);
        }
    }
}

#define SOLVER_PARAMETERS                                                                                              \
    const global Tick *tick, const global Pair *pairs, const global Pose *built_at, global StoredManifold *manifolds,  \
        const global BodyNode *graph, const global Pose *poses, const global Motion *motions,                          \
        const global Mass *masses, const global uint *awake, const global uint *constraint_pairs,                      \
        global Constraint *constraints, global Row *velocities, global Row *unconstrained, global Row *kicks,          \
        global Row *displacements, global float8 *mobilities, global FixedRow *spills, const global Load *loads,       \
        global Joint *joints, global Impact *impacts

#define SOLVER                                                                                                         \
    {                                                                                                                  \
        tick, pairs, built_at, manifolds, graph, poses, motions, masses, awake, constraint_pairs, constraints,         \
            velocities, unconstrained, kicks, displacements, mobilities, spills, loads, joints, impacts,               \
            {get_global_id(0), get_global_size(0)}, {1, tick->awake_count}, tick->colours, false                       \
    }

INLINE void run_body_stage(const Solver *solver, uint stage) {
    if (stage == STAGE_LOAD) {
        load_bodies_for_tick(solver);
    } else {
        step_bodies(solver, stage);
    }
}

INLINE void run_sweep(const Solver *solver, uint stage, uint colour) {
    if (stage == STAGE_SOLVE) {
        solve_contacts(solver, colour);
    } else if (stage == STAGE_BOUNCE) {
        bounce_contacts(solver, colour);
    } else {
        relax_contacts(solver, colour, stage == STAGE_FINISH);
    }
}

INLINE void run_step(const Solver *solver, SolverStep step) {
    if (step.colour == NO_INDEX) {
        run_body_stage(solver, step.stage);
        return;
    }
    if (step.stage == STAGE_PREPARE) {
        prepare_contacts(solver, step.colour);
    } else {
        run_sweep(solver, step.stage, step.colour);
    }
    if (solver->tick->joint_count) {
        solve_joints(solver, step.stage, step.colour);
    }
}
