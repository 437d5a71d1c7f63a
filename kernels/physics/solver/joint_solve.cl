// Solves joints, one to a work-item. A joint's Jacobian is rebuilt in every substep, and its locked rows are solved as
// one block, because a long lever arm makes them converge badly one by one.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"
#include "kernels/physics/locks.cl"
#include "kernels/physics/solver/rotation.cl"
#include "kernels/physics/solver/strain.cl"

typedef struct JointBody {
    float3 centre, velocity, spin;
    float inverse_mass;
    Axes inverse_inertia;
    Anchor anchor;
    float4 swing; // from the frame of its spin and inertia to the world: see IS_SLENDER
    bool is_slender;
    uint slot;
    float splits; // how many overflow constraints share its mass
    uint locks;
} JointBody;

// A joint's bodies, and the impulses that it has applied to them in this substep.
typedef struct JointSim {
    JointBody a, b;
    float3 impulse, against_a, on_b;
} JointSim;

INLINE float4 rotation_from_vector(float3 angle) {
    float w, scale = rotation_parts(min(dot(angle, angle), 100.0f), &w);
    return renormalized((float4)(angle * scale, w));
}

OUTLINE void load_joint_body(const Solver *solver, uint body, const global Pose *joint_frame, bool overflow,
                             JointBody *side) {
    uint slot = solver->graph[body].slot;
    TwistRow moved = solver->displacements[slot], velocity = solver->velocities[slot];
    Frame start = frame_of_body(solver->poses, body);
    float3 turned = ROW_ANGULAR(moved);
    float3 principal = LOAD3(solver->masses[body].inverse_inertia);
    float4 swing = NO_ROTATION;
    uint locks = solver->tick->has_locks ? solver->loads[body].locks : 0;
    bool is_slender = DIMENSIONS == 3 && !ANGULAR_LOCKS(locks) &&
                      IS_SLENDER(max_of(principal), principal.x + principal.y + principal.z);
    if (is_slender) {
        float3 axis = rotate_vec(start.rotation, largest_axis(principal)), twist = axis * dot(turned, axis);
        swing = rotation_from_vector(turned - twist), turned = twist;
    }
    float4 rotation = rotation_mul(swing, rotation_mul(rotation_from_vector(turned), start.rotation));
    float splits = overflow ? max(solver->graph[body].overflow_count, 1U) : 1;
    InverseMassRow inverse = {solver->inverse_masses[slot] * splits};
    const float *t = inverse.of.angular;
#if DIMENSIONS == 3
    Axes inertia = {(float3)(t[XX], t[XY], t[XZ]), (float3)(t[XY], t[YY], t[YZ]), (float3)(t[XZ], t[YZ], t[ZZ])};
#else
    Axes inertia = {0, 0, (float3)(0, 0, *t)};
#endif
    Anchor anchor = {rotate_vec(rotation, LOAD3(joint_frame->position)),
                     rotation_mul(rotation, LOAD4(joint_frame->rotation))};
    float3 centre = start.position + ROW_LINEAR(moved);
    *side = (JointBody){centre,
                        ROW_LINEAR(velocity),
                        ROW_ANGULAR(velocity),
                        inverse.of.linear,
                        inertia,
                        anchor,
                        swing,
                        is_slender,
                        slot,
                        splits,
                        locks};
}

OUTLINE void store_joint_body(const Solver *solver, const JointBody *side, bool overflow) {
    TwistRow velocity = MAKE_ROW(side->velocity, side->spin);
    if (side->inverse_mass == 0) {
        return;
    }
    if (!overflow) {
        solver->velocities[side->slot] = velocity;
        return;
    }
    TwistRow change = rint((velocity - solver->velocities[side->slot]) * (FIXED_ONE / side->splits));
    add_overflow(solver, side->slot, SATURATE_ROW(change), true);
}

OUTLINE void apply_joint_impulse(JointSim *sim, float3 impulse, float3 against_a, float3 on_b) {
    sim->a.velocity -= unlocked(impulse, sim->a.locks) * sim->a.inverse_mass;
    sim->a.spin -= axes_mul(sim->a.inverse_inertia, against_a);
    sim->b.velocity += unlocked(impulse, sim->b.locks) * sim->b.inverse_mass;
    sim->b.spin += axes_mul(sim->b.inverse_inertia, on_b);
    sim->impulse += impulse, sim->against_a += against_a, sim->on_b += on_b;
}

INLINE void apply_row(JointSim *sim, const JointRow *row, float impulse) {
    apply_joint_impulse(sim, row->linear * impulse, row->angular_a * impulse, row->angular_b * impulse);
}

INLINE float row_speed(const JointSim *sim, const JointRow *row) {
    return dot(row->linear, sim->b.velocity - sim->a.velocity) + dot(row->angular_b, sim->b.spin) -
           dot(row->angular_a, sim->a.spin);
}

// One body's part of an element of J M^-1 J^T, when there are locks. Where they leave the first row nothing to move
// but rounding error it is 0, so that the row drops out.
OUTLINE float locked_coupling(const JointBody *side, float3 linear, float3 angular, float3 linear_2, float3 angular_2) {
    Axes inertia = side->inverse_inertia;
    float3 velocity = unlocked(linear, side->locks) * side->inverse_mass, spin = axes_mul(inertia, angular);
    float most =
        dot(linear, linear) * side->inverse_mass + dot(angular, angular) * (inertia.x.x + inertia.y.y + inertia.z.z);
    bool yields = dot(velocity, linear) + dot(spin, angular) > 1e-8f * most;
    return yields ? dot(velocity, linear_2) + dot(spin, angular_2) : 0;
}

// One element of J M^-1 J^T.
OUTLINE float row_coupling(const JointSim *sim, const JointRow *first, const JointRow *second) {
    if (sim->a.locks | sim->b.locks) {
        return locked_coupling(&sim->a, first->linear, first->angular_a, second->linear, second->angular_a) +
               locked_coupling(&sim->b, first->linear, first->angular_b, second->linear, second->angular_b);
    }
    return dot(first->linear, second->linear) * (sim->a.inverse_mass + sim->b.inverse_mass) +
           dot(first->angular_a, axes_mul(sim->a.inverse_inertia, second->angular_a)) +
           dot(first->angular_b, axes_mul(sim->b.inverse_inertia, second->angular_b));
}

// Softly drives the row's speed to -bias, and clamps its accumulated impulse to the range.
OUTLINE void solve_row(JointSim *sim, const JointRow *row, float bias, float scale, float2 range, global float *total) {
    float coupling = row_coupling(sim, row, row), mass = coupling > 0 ? 1 / coupling : 0;
    float impulse = clamp(scale * (*total - mass * (row_speed(sim, row) + bias)), range.lo, range.hi);
    apply_row(sim, row, impulse - *total);
    *total = impulse;
}

// A speculative limit. `room` is the distance left to it. `side` is 1 for a lower limit, and -1 for an upper one.
INLINE void solve_limit(JointSim *sim, const JointRow *row, float room, float speed_ratio, float side, Softness soft,
                        float substep, global float *total) {
    if (room < 1e20f) {
        float bias = room > 0 ? room / substep : room * soft.bias_rate;
        float2 range = side > 0 ? (float2)(0, HUGE_LENGTH) : (float2)(-HUGE_LENGTH, 0);
        solve_row(sim, row, side * speed_ratio * bias, room > 0 ? 1 : soft.mass_scale, range, total);
    }
}

// Block solve by Gaussian elimination. A singular row, such as an angular one on a body with fixed rotation, drops out.
INLINE void solve_locked(JointSim *sim, const JointRows *rows, Softness soft, bool limits_recovery,
                         global float *totals) {
    uint count = rows->locked_count;
    float matrix[6][6], wanted[6], least_pivot[6];
    for (uint i = 0; i < count; i++) {
        for (uint j = i; j < count; j++) {
            matrix[i][j] = row_coupling(sim, rows->locked + i, rows->locked + j);
        }
        least_pivot[i] = 1e-6f * matrix[i][i];
        float bias = rows->locked[i].position * soft.bias_rate, holding = 0;
        if (limits_recovery) {
            for (uint j = 0; j < count; j++) {
                holding += matrix[min(i, j)][max(i, j)] * totals[j] * (1 / soft.mass_scale - 1);
            }
            float limit = fabs(holding) + RECOVERY_RATE * fabs(rows->locked[i].position);
            bias = clamp(bias, -limit, limit);
        }
        wanted[i] = -row_speed(sim, rows->locked + i) - bias;
    }
    for (uint i = 0; i < count; i++) {
        matrix[i][i] = matrix[i][i] > least_pivot[i] ? 1 / matrix[i][i] : 0;
        for (uint j = i + 1; j < count; j++) {
            float factor = matrix[i][j] * matrix[i][i];
            wanted[j] -= factor * wanted[i];
            for (uint k = j; k < count; k++) {
                matrix[j][k] -= factor * matrix[i][k];
            }
        }
    }
    for (uint i = count; i-- > 0;) {
        for (uint j = i + 1; j < count; j++) {
            wanted[i] -= matrix[i][j] * wanted[j];
        }
        wanted[i] *= matrix[i][i];
        float total = soft.mass_scale * (totals[i] + wanted[i]);
        apply_row(sim, rows->locked + i, total - totals[i]);
        totals[i] = total;
    }
}

// An implicit spring has numerical damping of omega h / 2. This one has exactly the damping that is asked for, unless
// it needs more to be stable.
INLINE Softness spring_softness(const global JointSettings *settings, float substep) {
    float phase = 2 * M_PI_F * settings->spring_hertz * substep;
    float least = max(phase * min(16 * phase * phase, 1.0f), 1e-4f), damping = max(2 * settings->spring_damping, least);
    return (Softness){phase / (damping * substep), phase * damping / (1 + phase * damping)};
}

INLINE void solve_rows(JointSim *sim, const JointRows *rows, global Joint *joint, const Solver *solver, bool relax) {
    const global JointSettings *settings = &joint->settings;
    global float *totals = joint->impulses;
    float substep = solver->substep;
    Softness spring = spring_softness(settings, substep), stiff = relax ? (Softness){0, 1} : solver->tick->joint;
    stiff.bias_rate *= 1U << solver->level;
    for (uint i = 0; i < rows->free_count; i++) {
        const JointRow *row = rows->free + i;
        float speed_ratio = i ? 1 : rows->speed_ratio;
        // Springs skip the relax pass: the velocity that they add is physical, not a position correction.
        if (settings->spring_hertz > 0 && !relax) {
            solve_row(sim, row, row->position * speed_ratio * spring.bias_rate, spring.mass_scale,
                      (float2)(-HUGE_LENGTH, HUGE_LENGTH), totals + SPRING_ROWS + i);
        }
        if (settings->motor_force > 0) {
            solve_row(sim, row, i ? 0 : -settings->motor_speed * speed_ratio, 1,
                      (float2)(-substep, substep) * settings->motor_force, totals + MOTOR_ROWS + i);
        }
    }
    if (rows->free_count > 0) {
        float position = rows->free[0].position + rows->limit_offset, ratio = rows->speed_ratio;
        solve_limit(sim, rows->free, position - settings->lower, ratio, 1, stiff, substep, totals + LOWER_LIMIT_ROW);
        solve_limit(sim, rows->free, settings->upper - position, ratio, -1, stiff, substep, totals + UPPER_LIMIT_ROW);
    }
    if (rows->has_cone) {
        solve_limit(sim, &rows->cone, settings->cone - rows->cone.position, 1, -1, stiff, substep, totals + CONE_ROW);
    }
    if (!rows->is_flexible || !relax) {
        solve_locked(sim, rows, rows->is_flexible ? spring : stiff, solver->level && !relax && !rows->is_flexible,
                     totals + LOCKED_ROWS);
    }
}

// The bodies' warm start (see step_body) repeats the last substep's impulses along the old rows. This replaces them
// with the same impulses along the current rows.
INLINE void warm_start(JointSim *sim, const JointRows *rows, const global float *totals) {
    apply_joint_impulse(sim, -sim->impulse, -sim->against_a, -sim->on_b);
    for (uint i = 0; i < rows->locked_count; i++) {
        apply_row(sim, rows->locked + i, totals[LOCKED_ROWS + i]);
    }
    for (uint i = 0; i < rows->free_count; i++) {
        float limits = i ? 0 : totals[LOWER_LIMIT_ROW] + totals[UPPER_LIMIT_ROW];
        apply_row(sim, rows->free + i, totals[SPRING_ROWS + i] + totals[MOTOR_ROWS + i] + limits);
    }
    if (rows->has_cone) {
        apply_row(sim, &rows->cone, totals[CONE_ROW]);
    }
}

INLINE void row_into_swing_frames(const JointSim *sim, JointRow *row) {
    row->angular_a = inv_rotate_vec(sim->a.swing, row->angular_a);
    row->angular_b = inv_rotate_vec(sim->b.swing, row->angular_b);
}

OUTLINE void into_swing_frames(const JointSim *sim, JointRows *rows) {
    for (uint i = 0; i < rows->locked_count; i++) {
        row_into_swing_frames(sim, rows->locked + i);
    }
    for (uint i = 0; i < rows->free_count; i++) {
        row_into_swing_frames(sim, rows->free + i);
    }
    if (rows->has_cone) {
        row_into_swing_frames(sim, &rows->cone);
    }
}

INLINE void measure_side(const Solver *solver, uint body, const JointBody *side, float3 impulse, float3 angular,
                         const global JointSettings *settings) {
    if (side->inverse_mass > 0) {
        add_joint_strain(solver, body, norm(impulse) * side->inverse_mass,
                         norm(axes_mul(side->inverse_inertia, angular)), norm(side->anchor.arm), settings);
    }
}

INLINE void scale_joint_impulses(global Joint *joint, float scale) {
    for (uint i = 0; i < JOINT_ROWS; i++) {
        joint->impulses[i] *= scale;
    }
}

OUTLINE void solve_joint(const Solver *solver, global Joint *joint, uint stage, bool overflow) {
    JointSim sim;
    load_joint_body(solver, joint->body_a, &joint->frame_a, overflow, &sim.a);
    load_joint_body(solver, joint->body_b, &joint->frame_b, overflow, &sim.b);
    float kept = stage != STAGE_PREPARE;
    sim.impulse = LOAD3(joint->applied_linear) * kept;
    sim.against_a = LOAD3(joint->applied_against_a) * kept;
    sim.on_b = LOAD3(joint->applied_on_b) * kept;
    JointRows rows;
    joint_rows(&rows, joint, sim.a.anchor, sim.b.anchor,
               (sim.b.centre - sim.a.centre) + (sim.b.anchor.arm - sim.a.anchor.arm));
    if (sim.a.is_slender || sim.b.is_slender) {
        into_swing_frames(&sim, &rows);
    }
    if (stage == STAGE_PREPARE) {
        scale_joint_impulses(joint, 1 / substeps_per_stored_impulse(solver));
    }
    // Not before a relax: that impulse has already moved the bodies, and turning it now would make the joint do work.
    if (stage == STAGE_PREPARE || stage == STAGE_SOLVE) {
        warm_start(&sim, &rows, joint->impulses);
    }
    if (stage != STAGE_PREPARE) {
        solve_rows(&sim, &rows, joint, solver, stage != STAGE_SOLVE);
    }
    if (stage > STAGE_SOLVE) {
        float3 torque = rotate_vec(sim.b.swing, sim.on_b) - cross(sim.b.anchor.arm, sim.impulse);
        joint->is_broken |= norm(sim.impulse) > joint->settings.break_force * solver->substep ||
                            norm(torque) > joint->settings.break_torque * solver->substep;
    }
    if (stage == STAGE_LAST_RELAX) {
        // Between ticks a joint's impulses are in world space, and for a substep of level 0.
        measure_side(solver, joint->body_a, &sim.a, sim.impulse, sim.against_a, &joint->settings);
        measure_side(solver, joint->body_b, &sim.b, sim.impulse, sim.on_b, &joint->settings);
        float scale = substeps_per_stored_impulse(solver);
        scale_joint_impulses(joint, scale);
        sim.impulse *= scale;
        sim.against_a = rotate_vec(sim.a.swing, sim.against_a) * scale;
        sim.on_b = rotate_vec(sim.b.swing, sim.on_b) * scale;
    }
    vstore3(sim.impulse, 0, joint->applied_linear);
    vstore3(sim.against_a, 0, joint->applied_against_a);
    vstore3(sim.on_b, 0, joint->applied_on_b);
    store_joint_body(solver, &sim.a, overflow);
    store_joint_body(solver, &sim.b, overflow);
}

// A colour's joints follow its contacts. In the overflow the two are mixed.
OUTLINE void solve_joints(const Solver *solver, uint stage, uint colour) {
    Colour span = colour_span(solver, colour);
    bool overflow = is_overflow(solver, colour);
    const global uint *slots = solver->constraint_pairs + span.first + (overflow ? 0 : span.count);
    FOR_SHARE (i, solver, stage == STAGE_RESTITUTION ? 0 : overflow ? span.count : span.joint_count) {
        uint joint = solver->pairs[slots[i]].joint;
        if (joint && is_in_level(solver, solver->pairs[slots[i]].body_b)) {
            solve_joint(solver, solver->joints + joint, stage, overflow);
        }
    }
}
