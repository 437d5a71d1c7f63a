// Solves joints, a lane group at a time. Their Jacobians are rebuilt in every pass.
#pragma once

#include "kernels/physics/joint/joint_motor.cl"
#include "kernels/physics/solver/joint_block.cl"
#include "kernels/physics/solver/joint_strain.cl"

// One pass over a lane group.
typedef struct JointPass {
    const global JointConstraint *constraint;
    JointSim sim;
    JointFrames frames;
    JointLanes joint;
    JointRows rows;
    LockedBlock block;
    LaneSoftness stiff;
    global Cell *totals;
    Real servo_spin; // see JointLoad
    Real recovery_rate;
    float substep, bias_rate;
    uint stage;
    bool relax, overflow;
} JointPass;

// Softness is what lets an iterative solver's errors die out. A joint that shares no body is solved exactly, and needs
// none, unless locks could make it singular.
INLINE Mask is_alone(const JointLanes *joint) {
    return has(joint, A_IS_LEAF) & has(joint, B_IS_LEAF) & !has(joint, MAY_JAM);
}

INLINE void set_row_impulse(JointPass *pass, JointRow row, uint index, Real impulse) {
    JointImpulse change = {{{0}}, {{0}}, {{0}}};
    add_row(&change, row, impulse - *pass->totals[index]);
    apply_joint_impulse(&pass->sim, change);
    *pass->totals[index] = impulse;
}

INLINE RowState state_of(const JointPass *pass, JointRow row, Mask with_block) {
    return row_state(&pass->sim, &pass->joint, &pass->rows, row, &pass->block, pass->totals, with_block);
}

// Written without an index into the array, so that a GPU can keep the rows in registers.
INLINE JointRow free_row(const JointRows *rows, uint i) {
    return i == 0 ? rows->free[0] : i == 1 ? rows->free[1] : rows->free[FREE_COUNT - 1];
}

// An implicit spring has numerical damping of omega h / 2. This one has exactly the damping that is asked for, unless
// it needs more to be stable.
INLINE LaneSoftness spring_softness(const JointPass *pass) {
    const JointLanes *joint = &pass->joint;
    Real scale = 1;
    if (joint->used & IS_WHEEL) {
        // A spring's frequency is that of its row's own mass, but a suspension's is that of its share of the chassis.
        JointRow row = pass->rows.free[WHEEL_TRAVEL];
        Real inverse_share =
            pass->sim.a.inverse.linear / pass->sim.a.splits * to_real(as_index(SETTING(joint, wheel_count)));
        scale = (has(joint, IS_WHEEL) & (inverse_share > 0))
                    ? sqrt(row_dot(row_response(&pass->sim, row), row) / inverse_share)
                    : scale;
    }
    Real phase = 2 * M_PI_F * pass->substep * scale * SETTING(joint, spring_hertz);
    Real least = lane_max(phase * lane_min(16 * phase * phase, 1.0f), 1e-4f);
    Real damping = lane_max(2 * scale * SETTING(joint, spring_damping), least);
    return (LaneSoftness){phase / (damping * pass->substep), phase * damping / (1 + phase * damping)};
}

INLINE void solve_springs(JointPass *pass, LaneSoftness spring) {
    UNROLL for (uint i = 0; i < FREE_COUNT; i++) {
        Mask is_sprung = has(&pass->joint, HAS_SPRING) & has(&pass->joint, FREE_BIT(i));
        is_sprung &= i ? !has(&pass->joint, IS_WHEEL) : (Mask)-1;
        if (any_lane(is_sprung)) {
            JointRow row = free_row(&pass->rows, i);
            RowState now = state_of(pass, row, 0);
            Real bias = row.position * (i ? (Real)1 : pass->rows.spring_ratio) * spring.bias_rate;
            Real impulse = spring.mass_scale * (*pass->totals[SPRING_ROWS + i] - now.mass * (now.speed + bias));
            set_row_impulse(pass, row, SPRING_ROWS + i, is_sprung ? impulse : (Real)0);
        }
    }
}

INLINE void solve_motor(JointPass *pass, uint i) {
    const JointLanes *joint = &pass->joint;
    const JointRows *rows = &pass->rows;
    Motor motor = motor_of(joint, i);
    JointRow row = free_row(rows, i);
    // Only a motor that drives is worth the block's cost.
    RowState now = state_of(pass, row, has(joint, IS_DRIVEN | IS_WHEEL));
    Real speed = motor.speed * (i ? (Real)1 : rows->spring_ratio), scale = 1;
    if (joint->used & (IS_SERVO | IS_WHEEL)) {
        // A ball joint's rows share one speed, so that it turns the shortest way.
        Real distance = fabs(row.position);
        if (joint->used & SWINGS) {
            Real whole =
                vec_length(vec(rows->free[0].position, rows->free[1].position, rows->free[FREE_COUNT - 1].position));
            distance = has(joint, SWINGS) ? whole : distance;
        }
        // Near its target a servo is a soft constraint, like a locked row. A rigid one would hunt in a chain of them.
        Real allowed = servo_speed(motor, distance, now.rigid_inverse_mass);
        Mask is_near = motor.is_servo & (distance * pass->bias_rate <= allowed);
        speed = motor.is_servo ? -row.position * allowed * inverse_or_zero(distance) : speed;
        speed = is_near ? -row.position * (pass->relax ? 0 : pass->bias_rate) : speed;
        Mask is_exact = is_alone(joint) & !has(joint, SWINGS | IS_WHEEL);
        scale = (is_near & !is_exact) ? pass->stiff.mass_scale : scale;
        Mask sags = is_near & has(joint, TWISTS) & has(joint, FREE_BIT(i)) & !is_exact;
        pass->servo_spin =
            lane_max(pass->servo_spin, sags ? fabs(*pass->totals[MOTOR_ROWS + i]) * now.rigid_inverse_mass : (Real)0);
    }
    Real to_stop = scale * (*pass->totals[MOTOR_ROWS + i] - now.mass * now.speed);
    Real impulse = motor_impulse(motor, to_stop, to_stop + scale * now.mass * speed, pass->substep);
    set_row_impulse(pass, row, MOTOR_ROWS + i, (has(joint, HAS_MOTOR) & has(joint, FREE_BIT(i))) ? impulse : (Real)0);
}

// A speculative limit: the lower, the upper or the cone.
INLINE void solve_limit(JointPass *pass, uint index) {
    const JointLanes *joint = &pass->joint;
    bool is_cone = DIMENSIONS == 3 && index == CONE_ROW;
    JointRow row = is_cone ? pass->rows.cone : pass->rows.coordinate;
    float side = index == LOWER_LIMIT_ROW ? 1 : -1;
    Real limit = is_cone ? SETTING(joint, cone) : side > 0 ? SETTING(joint, lower) : SETTING(joint, upper);
    Real room = side * (row.position - limit), total = *pass->totals[index];
    // Until the block is solved, the speeds of a joint whose motor has counted on it mean little.
    Mask is_near = (total != 0) | has(joint, IS_DRIVEN | IS_WHEEL) |
                   (room < 0.02f + 2 * pass->substep * fabs(row_speed(&pass->sim, row)));
    is_near &= has(joint, is_cone ? HAS_CONE : HAS_LIMITS) & (room < 1e20f);
    if (any_lane(is_near | (total != 0))) {
        // A limit that is in play needs the block, or a body on a long arm would bounce off it.
        RowState now = state_of(pass, row, is_near);
        Real bias = room * (room > 0 ? (Real)(1 / pass->substep) : pass->stiff.bias_rate);
        if (joint->used & IS_RECOVERING) {
            Real fastest =
                recovery_limit(total * inverse_or_zero(now.mass), pass->stiff.mass_scale, room, pass->recovery_rate);
            bias = has(joint, IS_RECOVERING) ? lane_max(bias, -fastest) : bias;
        }
        bias *= is_cone ? (Real)1 : pass->rows.speed_ratio;
        Real impulse =
            (room > 0 ? (Real)1 : pass->stiff.mass_scale) * (side * total - now.mass * (side * now.speed + bias));
        set_row_impulse(pass, row, index, is_near ? side * lane_max(impulse, 0.0f) : (Real)0);
    }
}

// Frames that start apart close at a limited speed, since a snap would fling the bodies. The limit grows, so that no
// load can hold them apart, and ends once they have met.
INLINE Real closing_rate(const JointPass *pass, global JointConstraint *c) {
    const JointLanes *joint = &pass->joint;
    Real error = 0, speed = *c->closing_speed;
    if (joint->used & HAS_LIMITS) {
        Real position = pass->rows.coordinate.position;
        error = has(joint, HAS_LIMITS) ? lane_max(SETTING(joint, lower) - position, position - SETTING(joint, upper))
                                       : error;
    }
    if (joint->used & HAS_CONE) {
        error = has(joint, HAS_CONE) ? lane_max(error, pass->rows.cone.position - SETTING(joint, cone)) : error;
    }
    FOR_USED_ROWS(i, 0, joint) {
        error = has(joint, LOCKED_BIT(i)) ? lane_max(error, fabs(pass->rows.locked[i].position)) : error;
    }
    Mask is_apart = (speed > 0) & (error * pass->bias_rate > speed);
    *c->closing_speed = is_apart ? speed * (1 + pass->substep) : (Real)0;
    return is_apart ? speed / error : (Real)pass->bias_rate;
}

// The velocity that a body had after the last relax. Since then the warm start has added the errors of its other
// joints.
INLINE Twist relaxed_velocity(const Solver *solver, const JointBody *side) {
    Twist velocity = gather_twists(solver->unconstrained, side->slot);
    return (Twist){velocity.linear, rotated_spin(side->spin_frame, velocity.angular)};
}

INLINE void solve_motors_and_limits(JointPass *pass) {
    uint used = pass->joint.used;
    UNROLL for (uint i = 0; i < FREE_COUNT; i++) {
        if (used & HAS_MOTOR && used & FREE_BIT(i)) {
            solve_motor(pass, i);
        }
    }
    UNROLL for (uint i = 0; i < DIMENSIONS; i++) {
        if (used & (i < 2 ? HAS_LIMITS : HAS_CONE)) {
            solve_limit(pass, i < 2 ? LOWER_LIMIT_ROW + i : CONE_ROW);
        }
    }
}

// The bodies and frames as the pass finds them.
INLINE void load_pass(const Solver *solver, JointPass *pass) {
    const global JointConstraint *c = pass->constraint;
    JointSim *sim = &pass->sim;
    sim->a = load_joint_body(solver, as_index(*c->slot_a), pass->joint.used, pass->overflow);
    sim->b = load_joint_body(solver, as_index(*c->slot_b), pass->joint.used, pass->overflow);
    if (pass->stage == STAGE_SOLVE) {
        undo_warm_start(sim, c);
    }
    begin_pass(&sim->a), begin_pass(&sim->b);
    pass->frames = current_frames(c, sim);
    if (pass->joint.used & READS_SETTINGS) {
        LOAD_CELLS(pass->joint.settings, c->settings)
    }
}

// A GPU has too few registers to keep those while it solves the rows, so it reads them again afterwards.
INLINE void reload_pass(const Solver *solver, JointPass *pass) {
    if (!ON_CPU) {
        Twist a = pass->sim.a.velocity, b = pass->sim.b.velocity;
        load_pass(solver, pass);
        pass->sim.a.velocity = a, pass->sim.b.velocity = b;
    }
}

// The speeds that cancel the locked rows' drift, if the bodies keep these velocities.
INLINE void drift_biases(Real *biases, const Solver *solver, const JointPass *pass, Twist a, Twist b) {
    const JointLanes *joint = &pass->joint;
    locked_drifts(biases, &pass->rows, joint, &pass->frames, substep_motion(solver, &pass->sim.a, a),
                  substep_motion(solver, &pass->sim.b, b));
    FOR_USED_ROWS(i, 0, joint) {
        biases[i] *= has(joint, IS_FLEXIBLE | MAY_JAM) ? (Real)0 : (Real)(1 / pass->substep);
    }
}

INLINE void solve_rows(const Solver *solver, JointPass *pass) {
    const JointLanes *joint = &pass->joint;
    JointSim *sim = &pass->sim;
    LaneSoftness locked = {pass->stiff.bias_rate, is_alone(joint) ? (Real)1 : pass->stiff.mass_scale};
    Mask is_flexible = has(joint, IS_FLEXIBLE);
    Real biases[LOCKED_COUNT], drifts[LOCKED_COUNT];
    if (!pass->relax) {
        drift_biases(drifts, solver, pass, relaxed_velocity(solver, &sim->a), relaxed_velocity(solver, &sim->b));
    }
    // Springs skip the relax pass: the velocity that they add is physical, not a position correction.
    if (!pass->relax && joint->used & (HAS_SPRING | IS_FLEXIBLE)) {
        LaneSoftness spring = spring_softness(pass);
        solve_springs(pass, spring);
        locked = (LaneSoftness){is_flexible ? spring.bias_rate : locked.bias_rate,
                                is_flexible ? spring.mass_scale : locked.mass_scale};
    }
    factor_block(&pass->block, sim, joint, &pass->rows, locked, pass->totals, pass->relax, pass->recovery_rate);
    FOR_USED_ROWS(i, 0, joint) {
        biases[i] = pass->block.biases[i];
        pass->block.biases[i] = pass->relax ? biases[i] : biases[i] + drifts[i];
    }
    solve_motors_and_limits(pass);
    solve_locked(sim, joint, &pass->rows, &pass->block, pass->totals, -1);
    // The drift depends on the velocities that are being solved for. A joint that is alone can refine it with them.
    Mask is_due = is_alone(joint) & !is_flexible;
    if (!pass->relax && any_lane(is_due)) {
        reload_pass(solver, pass);
        drift_biases(drifts, solver, pass, sim->a.velocity, sim->b.velocity);
        FOR_USED_ROWS(i, 0, joint) {
            pass->block.biases[i] = biases[i] + drifts[i];
        }
        solve_locked(sim, joint, &pass->rows, &pass->block, pass->totals, is_due);
    }
    reload_pass(solver, pass);
}

// The accumulated impulses, along the current rows.
INLINE JointImpulse total_impulse(const JointPass *pass) {
    const global Cell *totals = pass->totals;
    uint used = pass->joint.used;
    JointImpulse sum = {{{0}}, {{0}}, {{0}}};
    FOR_USED_ROWS(i, 0, &pass->joint) {
        add_row(&sum, pass->rows.locked[i], *totals[i]);
    }
    UNROLL for (int i = 0; i < FREE_COUNT; i++) {
        if (used & FREE_BIT(i)) {
            add_row(&sum, pass->rows.free[i], *totals[SPRING_ROWS + i] + *totals[MOTOR_ROWS + i]);
        }
    }
    if (used & HAS_LIMITS) {
        add_row(&sum, pass->rows.coordinate, *totals[LOWER_LIMIT_ROW] + *totals[UPPER_LIMIT_ROW]);
    }
    if (DIMENSIONS == 3 && used & HAS_CONE) {
        add_row(&sum, pass->rows.cone, *totals[CONE_ROW]);
    }
    return sum;
}

INLINE Angular couple_of(JointImpulse impulse, const JointFrames *frames) {
    return angular_sub(impulse.angular_b, moment(frames->arm_b, impulse.linear));
}

// A joint delivers no more than it can bear, or it would stop a blow before it broke. It breaks if a relax pass asks
// for more; what a soft pass asks includes the correction of its gap.
INLINE void limit_to_strength(const Solver *solver, const global JointConstraint *c, JointPass *pass,
                              const JointFrames *frames) {
    const JointLanes *joint = &pass->joint;
    JointImpulse sum = total_impulse(pass);
    Real force = linear_length(sum.linear) / pass->substep,
         torque = angular_length(couple_of(sum, frames)) / pass->substep;
    Real share = lane_min(force > SETTING(joint, break_force) ? SETTING(joint, break_force) / force : (Real)1,
                          torque > SETTING(joint, break_torque) ? SETTING(joint, break_torque) / torque : (Real)1);
    Mask is_overloaded = has(joint, IS_BREAKABLE) & (share < 1);
    if (!any_lane(is_overloaded)) {
        return;
    }
    share = is_overloaded ? share : (Real)1;
    JointImpulse excess = {{{0}}, {{0}}, {{0}}};
    add_row(&excess, (JointRow){sum.linear, sum.angular_a, sum.angular_b, 0}, share - 1);
    apply_joint_impulse(&pass->sim, excess);
    for (uint i = 0; i < JOINT_ROWS; i++) {
        *pass->totals[i] *= share;
    }
    Indices joints = {as_index(*c->joint)};
    for (uint bits = pass->relax ? lane_bits(is_overloaded) : 0; bits; bits &= bits - 1) {
        solver->joints[joints.lane[lowest_bit(bits)]].is_broken = 1;
    }
}

// After the last pass: stores the joints, and measures their loads.
INLINE void finish_joints(const Solver *solver, const global JointConstraint *c, const JointPass *pass,
                          const JointFrames *frames, bool overflow) {
    const JointLanes *joint = &pass->joint;
    JointImpulse sum = total_impulse(pass);
    Angular couple = couple_of(sum, frames);
    store_joints(solver, c, vec_scale(VEC_OF_LINEAR(sum.linear), 1 / pass->substep),
                 vec_scale(VEC_OF_ANGULAR(couple), 1 / pass->substep));
    const JointBody *a = &pass->sim.a, *b = &pass->sim.b;
    Real driving =
        fabs(*c->impulses[MOTOR_ROWS]) + fabs(*c->impulses[MOTOR_ROWS + 1]) + fabs(*c->impulses[MOTOR_ROWS + 2]);
    JointLoad load = {linear_length(sum.linear), angular_length(couple), driving, pass->servo_spin};
    Linear arm_a = linear_add(frames->arm_a, gap_of(frames), has(joint, SLIDES) ? (Real)1 : (Real)0);
    measure_side(solver, joint, a, b->inverse.linear, arm_a, load_angular(c->spin_change_a), has(joint, A_IS_LEAF),
                 load, overflow);
    measure_side(solver, joint, b, a->inverse.linear, frames->arm_b, load_angular(c->spin_change_b),
                 has(joint, B_IS_LEAF), load, overflow);
}

// See RECOVERING_SPAN. The rate rises to RECOVERY_RATE for the last RECOVERY_TIME.
INLINE Real recovery_rate_of(const Solver *solver, const JointSim *sim) {
    Index body = gather_index(solver->awake, sim->b.inverse.linear > 0 ? sim->b.slot : sim->a.slot);
    Real left = lane_max(as_real(GATHER_FIELD(solver->strains, recovery_time, body)) / RECOVERY_TIME, 1.0f);
    return RECOVERY_RATE / (left * left * left);
}

CPU_OUTLINE void solve_joint_group(const Solver *solver, global JointConstraint *c, uint stage, bool overflow) {
    JointPass pass;
    JointSim *sim = &pass.sim;
    pass.constraint = c, pass.stage = stage, pass.overflow = overflow;
    pass.joint.features = as_index(*c->features), pass.joint.used = used_in(c);
    pass.totals = c->impulses, pass.substep = solver->substep, pass.relax = stage > STAGE_SOLVE;
    pass.bias_rate = solver->tick->joint.bias_rate * (1U << solver->level);
    load_pass(solver, &pass);
    sim->applied = pass.relax ? load_linear(c->applied) : (Linear){{0}};
    joint_rows(&pass.rows, &pass.joint, &pass.frames);
    // Not before a relax: that impulse has already moved the bodies, and turning it now would make the joint do work.
    if (!pass.relax) {
        apply_joint_impulse(sim, total_impulse(&pass));
    }
    if (stage != STAGE_PREPARE) {
        pass.stiff = pass.relax ? (LaneSoftness){0, 1} : (LaneSoftness){pass.bias_rate, solver->tick->joint.mass_scale};
        if (!pass.relax && pass.joint.used & IS_CLOSING) {
            pass.stiff.bias_rate = closing_rate(&pass, c);
        }
        pass.servo_spin = 0;
        pass.recovery_rate =
            pass.joint.used & IS_RECOVERING && !pass.relax ? recovery_rate_of(solver, sim) : (Real)RECOVERY_RATE;
        solve_rows(solver, &pass);
        if (pass.joint.used & IS_BREAKABLE) {
            limit_to_strength(solver, c, &pass, &pass.frames);
        }
    }
    STORE_CELLS(c->applied, sim->applied.axis)
    store_joint_body(solver, &sim->a, c->spin_change_a, pass.relax, overflow);
    store_joint_body(solver, &sim->b, c->spin_change_b, pass.relax, overflow);
    if (stage == STAGE_LAST_RELAX) {
        finish_joints(solver, c, &pass, &pass.frames, overflow);
    }
}

CPU_OUTLINE void solve_joints(const Solver *solver, uint stage, uint colour) {
    Span span = joint_span(solver, colour), groups = span.count ? joint_groups(solver, colour) : span;
    FOR_SHARE (group, solver, stage == STAGE_RESTITUTION ? 0 : groups.count) {
        global JointConstraint *c = joint_constraint_at(solver, groups.first + group);
        if (stage == STAGE_PREPARE) {
            prepare_joints(solver, c, span, group);
        }
        if (!solver->is_cached) {
            fetch_range(c + 1, __builtin_offsetof(JointConstraint, impulses[LOCKED_COUNT]));
        }
        if (used_in(c)) {
            solve_joint_group(solver, c, stage, is_overflow(solver, colour));
        }
    }
}
