// Solves joints, one to a work-item. A joint's Jacobian is rebuilt in every substep.
#pragma once

#include "kernels/physics/joint/fast_wheel.cl"
#include "kernels/physics/joint/joint_motor.cl"
#include "kernels/physics/solver/joint_block.cl"

INLINE void set_row_impulse(JointSim *sim, const JointRow *row, float impulse, global float *total) {
    if (impulse != *total) {
        apply_row(sim, row, impulse - *total);
        *total = impulse;
    }
}

// Softly drives the row's speed to -bias, and clamps its accumulated impulse to the range.
OUTLINE void solve_row(JointSim *sim, const JointRow *row, const LockedBlock *block, float bias, float scale,
                       float2 range, global float *total) {
    RowResponse now = row_response(sim, row, block);
    set_row_impulse(sim, row, clamp(scale * (*total - now.mass * (now.speed + bias)), range.lo, range.hi), total);
}

// A speculative limit. `room` is the distance left to it. `side` is 1 for a lower limit, and -1 for an upper one.
INLINE void solve_limit(JointSim *sim, const JointRow *row, const LockedBlock *block, float room, float speed_ratio,
                        float side, Softness soft, float substep, global float *total) {
    // A limit that is in play needs the block, or a body on a long arm would bounce off it.
    bool is_near = *total != 0 || room < 0.02f + 2 * substep * fabs(row_speed(sim, row));
    if (room < 1e20f && (is_near || block->is_driven)) {
        float bias = room > 0 ? room / substep : room * soft.bias_rate;
        float2 range = side > 0 ? (float2)(0, HUGE_LENGTH) : (float2)(-HUGE_LENGTH, 0);
        solve_row(sim, row, block, side * speed_ratio * bias, room > 0 ? 1 : soft.mass_scale, range, total);
    } else {
        set_row_impulse(sim, row, 0, total);
    }
}

OUTLINE void solve_motor(JointSim *sim, const JointRows *rows, uint i, const LockedBlock *block, global Joint *joint,
                         float substep) {
    Motor motor = motor_of(joint, i);
    const JointRow *row = rows->free + i;
    global float *total = joint->impulses + MOTOR_ROWS + i;
    if (motor.force + motor.brake == 0) {
        set_row_impulse(sim, row, 0, total);
        return;
    }
    RowResponse now = row_response(sim, row, block);
    float speed = motor.speed * (i ? 1 : rows->spring_ratio);
    if (motor.is_servo) {
        // A ball joint's rows share one speed, so that it turns the shortest way.
        float distance = DIMENSIONS == 3 && joint->kind == JOINT_BALL
                             ? norm((float3)(rows->free[0].position, rows->free[1].position, rows->free[2].position))
                             : fabs(row->position);
        speed = distance > 0 ? -row->position / distance * servo_speed(motor, distance, now.rigid_inverse_mass, substep)
                             : 0;
    }
    float to_stop = *total - now.mass * now.speed;
    set_row_impulse(sim, row, motor_impulse(motor, to_stop, to_stop + now.mass * speed, substep), total);
}

// An implicit spring has numerical damping of omega h / 2. This one has exactly the damping that is asked for, unless
// it needs more to be stable.
INLINE Softness spring_softness(float hertz, float damping_ratio, float substep) {
    float phase = 2 * M_PI_F * hertz * substep;
    float least = max(phase * min(16 * phase * phase, 1.0f), 1e-4f), damping = max(2 * damping_ratio, least);
    return (Softness){phase / (damping * substep), phase * damping / (1 + phase * damping)};
}

// A spring's frequency is that of its row's own mass, but a suspension's is that of its share of the chassis. This
// converts the second to the first.
INLINE float suspension_scale(const JointSim *sim, const JointRow *row, uint wheel_count) {
    float inverse_share = sim->a.inverse_mass / sim->a.splits * wheel_count;
    return inverse_share > 0 ? sqrt(row_coupling(sim, row, row) / inverse_share) : 1;
}

// Frames that start apart close at a limited speed, since a snap would fling the bodies. The limit grows, so that no
// load can hold them apart, and ends once they have met.
INLINE float closing_rate(global Joint *joint, const JointRows *rows, float bias_rate, float substep) {
    float position = rows->coordinate.position, speed = joint->closing_speed;
    float error = rows->has_limits ? max(joint->settings.lower - position, position - joint->settings.upper) : 0;
    error = max(error, rows->has_cone ? rows->cone.position - joint->settings.cone : 0);
    for (uint i = 0; i < rows->locked_count; i++) {
        error = max(error, fabs(rows->locked[i].position));
    }
    bool is_apart = error * bias_rate > speed;
    joint->closing_speed = is_apart ? speed * (1 + substep) : 0;
    return is_apart ? speed / error : bias_rate;
}

INLINE void solve_rows(JointSim *sim, const JointRows *rows, global Joint *joint, const Solver *solver, bool relax) {
    const global JointSettings *settings = &joint->settings;
    global float *totals = joint->impulses;
    bool is_wheel = joint->kind == JOINT_WHEEL;
    float substep = solver->substep, scale = is_wheel ? suspension_scale(sim, rows->free, settings->wheel_count) : 1;
    Softness spring = spring_softness(settings->spring_hertz * scale, settings->spring_damping * scale, substep);
    Softness stiff = relax ? (Softness){0, 1} : solver->tick->joint;
    stiff.bias_rate *= 1U << solver->level;
    bool is_recovering = solver->level && solver->strains[solver->pairs[joint->pair].body_b].recovery_time > 0;
    if (joint->closing_speed > 0 && !relax) {
        stiff.bias_rate = closing_rate(joint, rows, stiff.bias_rate, substep);
    }
    // Springs skip the relax pass: the velocity that they add is physical, not a position correction.
    for (uint i = 0; i < (relax ? 0 : is_wheel ? 1 : rows->free_count); i++) {
        const JointRow *row = rows->free + i;
        if (settings->spring_hertz > 0) {
            solve_row(sim, row, 0, row->position * (i ? 1 : rows->spring_ratio) * spring.bias_rate, spring.mass_scale,
                      (float2)(-HUGE_LENGTH, HUGE_LENGTH), totals + SPRING_ROWS + i);
        } else {
            set_row_impulse(sim, row, 0, totals + SPRING_ROWS + i);
        }
    }
    LockedBlock locked;
    locked.rows = rows->locked, locked.totals = totals + LOCKED_ROWS;
    locked.count = rows->is_flexible && relax ? 0 : rows->locked_count;
    locked.soft = rows->is_flexible ? spring : stiff;
    factor_block(sim, &locked, is_recovering && !relax && !rows->is_flexible);
    // Only a motor that drives is worth the block's cost: one at speed 0 is often the friction of a ragdoll's joint.
    locked.is_driven = !is_wheel && (settings->is_servo || settings->motor_speed != 0 || settings->brake > 0);
    for (uint i = 0; i < rows->free_count; i++) {
        if (settings->motor_force + settings->brake > 0 || is_wheel || totals[MOTOR_ROWS + i] != 0) {
            solve_motor(sim, rows, i, locked.is_driven ? &locked : 0, joint, substep);
        }
    }
    if (rows->has_limits) {
        const JointRow *row = &rows->coordinate;
        float ratio = rows->speed_ratio;
        solve_limit(sim, row, &locked, row->position - settings->lower, ratio, 1, stiff, substep,
                    totals + LOWER_LIMIT_ROW);
        solve_limit(sim, row, &locked, settings->upper - row->position, ratio, -1, stiff, substep,
                    totals + UPPER_LIMIT_ROW);
    }
    if (rows->has_cone) {
        solve_limit(sim, &rows->cone, &locked, settings->cone - rows->cone.position, 1, -1, stiff, substep,
                    totals + CONE_ROW);
    }
    solve_locked(sim, &locked);
}

// The bodies' warm start (see step_body) repeats the last substep's impulses along the old rows. This replaces them
// with the same impulses along the current rows.
INLINE void warm_start(JointSim *sim, const JointRows *rows, const global float *totals) {
    apply_joint_impulse(sim, -sim->impulse, -sim->against_a, -sim->on_b);
    for (uint i = 0; i < rows->locked_count; i++) {
        apply_row(sim, rows->locked + i, totals[LOCKED_ROWS + i]);
    }
    for (uint i = 0; i < rows->free_count; i++) {
        apply_row(sim, rows->free + i, totals[SPRING_ROWS + i] + totals[MOTOR_ROWS + i]);
    }
    if (rows->has_limits) {
        apply_row(sim, &rows->coordinate, totals[LOWER_LIMIT_ROW] + totals[UPPER_LIMIT_ROW]);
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
    row_into_swing_frames(sim, &rows->coordinate);
    if (rows->has_cone) {
        row_into_swing_frames(sim, &rows->cone);
    }
}

INLINE void measure_side(const Solver *solver, uint body, const JointBody *side, float3 impulse, float3 angular,
                         const global Joint *joint) {
    if (side->inverse_mass > 0) {
        add_joint_strain(solver, body, norm(impulse) * side->inverse_mass,
                         norm(axes_mul(side->inverse_inertia, angular)), norm(side->anchor.arm), joint);
    }
}

// The impulses are summed along the current rows, so that the force has no false moment about the anchor.
INLINE void record_load(JointSim copy, const JointRows *rows, global Joint *joint, float substep) {
    warm_start(&copy, rows, joint->impulses);
    float3 torque = rotate_vec(copy.b.swing, copy.on_b) - cross(copy.b.anchor.arm, copy.impulse);
    vstore3(copy.impulse / substep, 0, joint->force);
    vstore3(torque / substep, 0, joint->torque);
}

INLINE void scale_joint_impulses(global Joint *joint, float scale) {
    for (uint i = 0; i < JOINT_ROWS; i++) {
        joint->impulses[i] *= scale;
    }
}

// See fast_wheel.cl. A slender wheel needs none of this, since its twist is kept apart from its swing.
OUTLINE void follow_wheel(const Solver *solver, global Joint *joint, uint stage, JointBody *wheel) {
    if (stage == STAGE_PREPARE) {
        float turn = norm(LOAD3(solver->motions[joint->body_b].angular_velocity)) * solver->tick->duration;
        joint->is_fast_wheel =
            turn > FAST_WHEEL_TURN && wheel->inverse_mass > 0 && !wheel->is_slender && !ANGULAR_LOCKS(wheel->locks);
        vstore4(LOAD4(solver->poses[joint->body_b].rotation), 0, joint->wheel_rotation);
        vstore3(0, 0, joint->wheel_turned);
    }
    if (joint->is_fast_wheel) {
        float3 turned = ROW_ANGULAR(solver->displacements[wheel->slot]);
        float4 step = rotation_from_vector(turned - LOAD3(joint->wheel_turned));
        float4 rotation = renormalized(rotation_mul(step, LOAD4(joint->wheel_rotation)));
        vstore4(rotation, 0, joint->wheel_rotation);
        vstore3(turned, 0, joint->wheel_turned);
        wheel->anchor = anchor_of(rotation, &joint->frame_b);
    }
}

OUTLINE void solve_joint(const Solver *solver, global Joint *joint, uint stage, bool overflow) {
    JointSim sim;
    load_joint_body(solver, joint->body_a, &joint->frame_a, overflow, &sim.a);
    load_joint_body(solver, joint->body_b, &joint->frame_b, overflow, &sim.b);
    if (DIMENSIONS == 3 && joint->kind == JOINT_WHEEL) {
        follow_wheel(solver, joint, stage, &sim.b);
    }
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
        record_load(sim, &rows, joint, solver->substep);
        // Between ticks a joint's impulses are in world space, and for a substep of level 0.
        measure_side(solver, joint->body_a, &sim.a, sim.impulse, sim.against_a, joint);
        measure_side(solver, joint->body_b, &sim.b, sim.impulse, sim.on_b, joint);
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
