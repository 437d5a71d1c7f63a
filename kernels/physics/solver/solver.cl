// The solver's stages on bodies, and the dispatch of each step to its stage.
#pragma once

#include "kernels/physics/locks.cl"
#include "kernels/physics/solver/contact_prepare.cl"
#include "kernels/physics/solver/joint_solve.cl"
#include "kernels/physics/solver/restitution.cl"

// Idle lanes get slot 0, whose rows stay zero and stand for every body that is not awake.
INLINE Index slots_in(Span slots, uint group) {
    Index place = group * LANES + LANE_NUMBERS;
    return place < slots.count ? slots.first + place : (Index)0;
}

INLINE TwistRow locked_twist(TwistRow twist, float4 rotation, float3 inverse, uint locks) {
    float3 linear = unlocked(ROW_LINEAR(twist), locks),
           spin = locked_spin(rotation, inverse, locks, ROW_ANGULAR(twist));
    return MAKE_ROW(linear, spin);
}

// Takes a body's locked axes out of its rows. Constraints apply its linear locks themselves.
CPU_OUTLINE void apply_locks(const Solver *solver, uint slot) {
    uint body = solver->awake[slot], locks = solver->loads[body].locks;
    float4 rotation = LOAD4(solver->poses[body].rotation);
    float3 inverse = LOAD3(solver->masses[body].inverse_inertia);
    solver->external_deltas[slot] = locked_twist(solver->external_deltas[slot], rotation, inverse, locks);
    solver->velocities[slot] = solver->unconstrained[slot] =
        locked_twist(solver->velocities[slot], rotation, inverse, locks);
    if (DIMENSIONS == 3 && ANGULAR_LOCKS(locks)) {
        float linear = solver->inverse_masses[slot].s0; // with any added mass
        Axes m = locked_inverse_inertia(rotation, inverse * (linear / solver->masses[body].inverse_mass), locks);
        solver->inverse_masses[slot] = (float8)(linear, m.x.x, m.y.y, m.z.z, m.x.y, m.x.z, m.y.z, 0);
    }
}

// Fills the solver's tables from the bodies, with damping and the first substep's gravity and loads applied.
CPU_OUTLINE void load_bodies_for_tick(const Solver *solver) {
    const global Tick *tick = solver->tick;
    Vec gravity = vec(tick->gravity[0], tick->gravity[1], tick->gravity[2]);
    FOR_SHARE (group, solver, divide_up(solver->slots.count, LANES)) {
        Index slot = slots_in(solver->slots, group), body = gather_index(solver->awake, slot);
        if (tick->levels.raised) {
            slot = lanes_in_level(solver, body) ? slot : (Index)0;
        }
        Fields mass = gather(solver->masses, body), motion = gather(solver->motions, body);
        Twist increment = {linear_of(vec_scale(gravity, FIELD(mass, Mass, gravity_scale) * solver->substep)), {{0}}};
        Real inverse_mass = FIELD(mass, Mass, inverse_mass);
        Vec principal = VEC_FIELD(mass, Mass, inverse_inertia);
        if (tick->joint_count) {
            principal = stable_inverse_inertia(solver, body, principal);
        }
        Fields pose = gather(solver->poses, body), load;
        if (tick->has_loads) {
            load = gather(solver->loads, body);
            Real own_share = 1.0f / (1.0f + FIELD(load, Load, added_mass));
            inverse_mass *= own_share, principal = vec_scale(principal, own_share);
        }
        Fields inv_mass = world_inverse_mass(inverse_mass, principal, ROTATION_IN(pose));
        if (has_attitudes(tick)) {
            Mask is_locked = tick->has_locks ? ANGULAR_LOCKS(locks_in_slot(solver, slot)) != 0 : (Mask)0;
            begin_attitudes(solver, slot, ROTATION_IN(pose), inverse_mass,
                            vec_pick(is_locked, vec(0, 0, 0), principal));
        }
        if (tick->has_loads) {
            InverseMass inverse = inverse_mass_in(inv_mass);
            increment.linear =
                linear_add(increment.linear, LINEAR_FIELD(load, Load, force), inverse.linear * solver->substep);
            increment.angular = angular_add(
                increment.angular, inv_inertia_mul(inverse, ANGULAR_FIELD(load, Load, torque)), solver->substep);
        }
        Real linear_kept = 1.0f / (1.0f + FIELD(mass, Mass, linear_damping) * tick->duration);
        Real angular_kept = 1.0f / (1.0f + FIELD(mass, Mass, angular_damping) * tick->duration);
        Twist velocity = {
            linear_add(increment.linear, LINEAR_FIELD(motion, Motion, velocity), linear_kept),
            angular_add(increment.angular, ANGULAR_FIELD(motion, Motion, angular_velocity), angular_kept)};
        scatter_twists(solver->external_deltas, slot, increment);
        scatter_twists(solver->velocities, slot, velocity);
        scatter_twists(solver->unconstrained, slot, velocity);
        scatter_twists(solver->displacements, slot, (Twist){{{0}}, {{0}}});
        scatter(solver->inverse_masses, slot, 0, inv_mass);
        for (uint bits = tick->has_locks ? lane_bits(locks_in_slot(solver, slot) != 0) : 0; bits; bits &= bits - 1) {
            apply_locks(solver, solver->slots.first + group * LANES + lowest_bit(bits));
        }
    }
}

// Applies the overflow's velocity changes, and then integrates the body's position or velocity if the stage says so.
INLINE void step_body(const Solver *solver, uint slot, uint stage, bool any_overflow) {
    TwistRow velocity = solver->velocities[slot];
    if (any_overflow) {
        velocity += ROW_WIDE(convert_float)(solver->overflow_deltas[slot]) * (1 / FIXED_ONE);
        solver->overflow_deltas[slot] = 0;
    }
    if (stage == STAGE_INTEGRATE_POSITIONS) {
        solver->displacements[slot] += velocity * solver->substep;
    }
    if (stage == STAGE_INTEGRATE_VELOCITIES) {
        // The change that constraints made to this body's velocity in one substep is their warm start for the next, so
        // warm starting needs no pass over the constraints.
        TwistRow warm_start = velocity - solver->unconstrained[slot];
        velocity += solver->external_deltas[slot];
        solver->unconstrained[slot] = velocity;
        velocity += warm_start;
    }
    if (any_overflow || stage == STAGE_INTEGRATE_VELOCITIES) {
        solver->velocities[slot] = velocity;
    }
    if (stage == STAGE_MEASURE_STRAIN) {
        measure_strain(solver, slot);
    }
}

CPU_OUTLINE void step_bodies(const Solver *solver, uint stage) {
    bool any_overflow = solver->tick->overflow_count > 0;
    uint count = any_overflow || stage != STAGE_APPLY_OVERFLOW ? solver->slots.count : 0;
    FOR_SHARE (group, solver, divide_up(count, LANES)) {
        for (uint i = group * LANES; i < min(count, (group + 1) * LANES); i++) {
            uint slot = solver->slots.first + i;
            if (is_in_level(solver, solver->awake[slot])) {
                step_body(solver, slot, stage, any_overflow);
            }
        }
        if (stage == STAGE_INTEGRATE_POSITIONS && has_attitudes(solver->tick)) {
            Index slot = slots_in(solver->slots, group);
            if (solver->tick->levels.raised) {
                slot = lanes_in_level(solver, gather_index(solver->awake, slot)) ? slot : (Index)0;
            }
            slot = is_jointed(solver->attitudes, slot) ? slot : (Index)0;
            if (any_lane(slot != 0)) {
                turn_jointed_bodies(solver, &slot);
            }
        }
    }
}

#define SOLVER_PARAMETERS                                                                                              \
    global Tick *tick, const global Pair *pairs, const global Pose *built_at, global StoredManifold *manifolds,        \
        const global BodyNode *graph, const global Pose *poses, const global Motion *motions,                          \
        const global Mass *masses, const global uint *awake, const global uint *constraint_pairs,                      \
        global Constraint *constraints, global TwistRow *velocities, global TwistRow *unconstrained,                   \
        global TwistRow *external_deltas, global TwistRow *displacements, global float8 *inverse_masses,               \
        global FixedTwistRow *overflow_deltas, const global Load *loads, global Joint *joints, global Impact *impacts, \
        const global Shape *shapes, global BodyStrain *strains, global SlotAttitude *attitudes,                        \
        global JointConstraint *joint_constraints, const global RestRow *rests

#define SOLVER                                                                                                         \
    {                                                                                                                  \
        tick, pairs, built_at, manifolds, graph, poses, motions, masses, awake, constraint_pairs, constraints,         \
            velocities, unconstrained, external_deltas, displacements, inverse_masses, overflow_deltas, loads, joints, \
            impacts, shapes, strains, attitudes, joint_constraints, rests, {get_global_id(0), get_global_size(0)},     \
            {1, tick->awake_count}, tick->colours, false, 0, 0, 0, 0                                                   \
    }

INLINE void run_body_stage(const Solver *solver, uint stage) {
    if (stage == STAGE_LOAD) {
        load_bodies_for_tick(solver);
    } else if (stage != STAGE_NONE) {
        step_bodies(solver, stage);
    }
}

INLINE void run_contact_stage(const Solver *solver, SolverStep step) {
    uint stage = step.stage, colour = step.colour;
    if (IS_REFLECTION(stage)) {
        reflect_contacts(solver, step);
    } else if (stage == STAGE_SOLVE) {
        solve_contacts(solver, colour);
    } else if (stage == STAGE_RESTITUTION) {
        apply_restitution(solver, colour);
    } else {
        relax_contacts(solver, colour, stage == STAGE_LAST_RELAX);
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
        run_contact_stage(solver, step);
    }
    if (solver->tick->joint_count && !IS_REFLECTION(step.stage)) {
        solve_joints(solver, step.stage, step.colour);
    }
}
