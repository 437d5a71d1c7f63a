// The two bodies of each lane's joint while it is solved, and how a row moves them.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"
#include "kernels/physics/solver/joint_constraint.cl"

#define JAM_DAMPING 0.01f

typedef struct JointBody {
    Index slot;
    Twist velocity;            // in the world
    Twist stored;              // as the solver holds it, and as it was before this pass
    Angular first_spin;        // in the world, before this pass
    Quat rotation, spin_frame; // see SlotAttitude; 2D has only the turn since the tick began
    Twist moved;
    InverseMass inverse;
    Real splits;           // how many overflow constraints share its mass
    Linear inverse_masses; // along each axis, which differ if it has locks
    Mask is_locked;
} JointBody;

typedef struct JointSim {
    JointBody a, b;
    Linear applied; // the impulse on b in this pass
} JointSim;

// An impulse on b, and the angular impulses against a and on b.
typedef struct JointImpulse {
    Linear linear;
    Angular angular_a, angular_b;
} JointImpulse;

INLINE JointBody load_joint_body(const Solver *solver, Index slot, uint used, bool overflow) {
    JointBody side = {slot, .stored = gather_twists(solver->velocities, slot),
                      .moved = gather_twists(solver->displacements, slot)};
#if DIMENSIONS == 3
    Fields turn = gather(solver->attitudes, TURN_ROW(slot));
    side.rotation = rotation_or_none(QUAT_FIELD(turn, SlotAttitude, rotation), slot == 0);
    side.spin_frame = QUAT_FIELD(turn, SlotAttitude, spin_frame);
#else
    Real angle = side.moved.angular.axis[0], w, z = angle * lane_rotation_parts(lane_min(angle * angle, 100.0f), &w);
    Real scale = 1 / sqrt(z * z + w * w);
    side.rotation = quat(vec(0, 0, z * scale), w * scale);
#endif
    side.splits = overflow ? mass_splits(solver, gather_index(solver->awake, slot)) : (Real)1;
    side.inverse = solver_inverse_mass(solver, slot, side.splits);
    FOR_AXES (i) {
        side.inverse_masses.axis[i] = side.inverse.linear;
    }
    if (used & HAS_LOCKS) {
        Index locks = locks_in_slot(solver, slot);
        side.inverse_masses = free_part(side.inverse_masses, locks), side.is_locked = locks != 0;
    }
    return side;
}

INLINE Angular rotated_spin(Quat spin_frame, Angular spin) {
    return DIMENSIONS == 3 ? angular_of(quat_rotate(spin_frame, VEC_OF_ANGULAR(spin))) : spin;
}

INLINE JointFrames current_frames(const global JointConstraint *c, const JointSim *sim) {
    FrameWords start;
    LOAD_CELLS(start.words, c->frames)
    JointFrames now = start.frames;
    now.arm_a = rotated(sim->a.rotation, now.arm_a), now.arm_b = rotated(sim->b.rotation, now.arm_b);
    now.between = linear_add(now.between, linear_sub(sim->b.moved.linear, sim->a.moved.linear), 1.0f);
#if DIMENSIONS == 3
    now.a = quat_mul(sim->a.rotation, now.a), now.b = quat_mul(sim->b.rotation, now.b);
#else
    now.axis = rotated(sim->a.rotation, now.axis);
    now.angle += sim->b.moved.angular.axis[0] - sim->a.moved.angular.axis[0];
#endif
    return now;
}

// The bodies' warm start (see step_body) repeats what the joint did in the last substep, along its old rows. This
// takes that back.
INLINE void undo_warm_start(JointSim *sim, const global JointConstraint *c) {
    Linear impulse = load_linear(c->applied);
    sim->a.stored = (Twist){linear_add(sim->a.stored.linear, linear_mul(impulse, sim->a.inverse_masses), 1.0f),
                            angular_sub(sim->a.stored.angular, load_angular(c->spin_change_a))};
    sim->b.stored = (Twist){linear_sub(sim->b.stored.linear, linear_mul(impulse, sim->b.inverse_masses)),
                            angular_sub(sim->b.stored.angular, load_angular(c->spin_change_b))};
}

INLINE void begin_pass(JointBody *side) {
    side->first_spin = rotated_spin(side->spin_frame, side->stored.angular);
    side->velocity = (Twist){side->stored.linear, side->first_spin};
}

// `total` gets the substep's change of spin, to which this pass adds if it `continues` the last.
INLINE void store_joint_body(const Solver *solver, const JointBody *side, global Cell *total, bool continues,
                             bool overflow) {
    Angular change =
        rotated_spin(quat_inverse(side->spin_frame), angular_sub(side->velocity.angular, side->first_spin));
    Twist velocity = {side->velocity.linear, angular_add(side->stored.angular, change, 1.0f)};
    change = continues ? angular_add(change, load_angular(total), 1.0f) : change;
    STORE_CELLS(total, change.axis)
    store_velocity(solver, side->inverse.linear > 0 ? side->slot : (Index)0, velocity, overflow);
}

INLINE SubstepMotion substep_motion(const Solver *solver, const JointBody *side, Twist velocity) {
    Angular none = {{0}};
    SubstepMotion motion = {linear_scale(velocity.linear, solver->substep),
                            angular_add(none, velocity.angular, solver->substep), none};
#if DIMENSIONS == 3
    Fields row = gather(solver->attitudes, INERTIA_ROW(side->slot));
    Vec inverse = VEC_FIELD(row, SlotAttitude, inverse_inertia);
    if (any_lane(is_asymmetric(inverse))) {
        Vec own = quat_rotate(quat_inverse(side->rotation), VEC_OF_ANGULAR(motion.turn));
        Vec wobble = quat_rotate(side->rotation, vec_scale(gyroscopic_acceleration(own, inverse), 0.5f));
        motion.wobble = angular_pick(is_asymmetric(inverse), angular_of(wobble), none);
    }
#else
    (void)side;
#endif
    return motion;
}

INLINE void add_row(JointImpulse *sum, JointRow row, Real impulse) {
    *sum = (JointImpulse){linear_add(sum->linear, row.linear, impulse),
                          angular_add(sum->angular_a, row.angular_a, impulse),
                          angular_add(sum->angular_b, row.angular_b, impulse)};
}

INLINE void apply_joint_impulse(JointSim *sim, JointImpulse impulse) {
    Twist *a = &sim->a.velocity, *b = &sim->b.velocity;
    a->linear = linear_sub(a->linear, linear_mul(impulse.linear, sim->a.inverse_masses));
    a->angular = angular_sub(a->angular, inv_inertia_mul(sim->a.inverse, impulse.angular_a));
    b->linear = linear_add(b->linear, linear_mul(impulse.linear, sim->b.inverse_masses), 1.0f);
    b->angular = angular_add(b->angular, inv_inertia_mul(sim->b.inverse, impulse.angular_b), 1.0f);
    sim->applied = linear_add(sim->applied, impulse.linear, 1.0f);
}

INLINE Real row_speed(const JointSim *sim, JointRow row) {
    return speed_along(row, sim->a.velocity, sim->b.velocity);
}

// M^-1 J^T for one row.
INLINE JointRow row_response(const JointSim *sim, JointRow row) {
    return (JointRow){linear_mul(row.linear, linear_add(sim->a.inverse_masses, sim->b.inverse_masses, 1.0f)),
                      inv_inertia_mul(sim->a.inverse, row.angular_a), inv_inertia_mul(sim->b.inverse, row.angular_b),
                      0};
}

// With a response, this is one element of J M^-1 J^T.
INLINE Real row_dot(JointRow first, JointRow second) {
    return linear_dot(first.linear, second.linear) + angular_dot(first.angular_a, second.angular_a) +
           angular_dot(first.angular_b, second.angular_b);
}

// About the most that a body with locks could add to a row's inverse mass.
INLINE Real unlocked_mobility(const JointBody *side, Linear linear, Angular angular) {
    Real trace = 0;
    FOR_SPIN_AXES (i) {
        trace += side->inverse.angular[i];
    }
    return side->is_locked ? linear_dot(linear, linear) * side->inverse.linear + angular_dot(angular, angular) * trace
                           : (Real)0;
}

// A row's own inverse mass, and how much of that is only rounding error.
typedef struct RowDiagonal {
    Real value, floor;
} RowDiagonal;

// Locks can leave a row almost nothing to move, and a small correction would then fire its bodies sideways. Adding to
// the diagonal, as damped least squares does, bounds that. The warm start still converges to the same impulse.
INLINE RowDiagonal row_diagonal(const JointSim *sim, const JointLanes *joint, JointRow row, JointRow response) {
    RowDiagonal diagonal = {row_dot(response, row), 0};
    if (joint->used & HAS_LOCKS) {
        Real mobility = unlocked_mobility(&sim->a, row.linear, row.angular_a) +
                        unlocked_mobility(&sim->b, row.linear, row.angular_b);
        diagonal =
            (RowDiagonal){diagonal.value + (has(joint, MAY_JAM) ? JAM_DAMPING * mobility : (Real)0), 1e-8f * mobility};
    }
    return diagonal;
}
