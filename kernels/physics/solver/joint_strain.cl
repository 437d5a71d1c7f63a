// Measures how hard joints pull on their bodies, for the next tick's substep levels and inertias.
#pragma once

#include "kernels/physics/solver/joint_sim.cl"
#include "kernels/physics/solver/strain.cl"

// A radian of bend counts as this much stretch. Where joints hold an angle, their bends add up along a beam or an arm.
#define BEND_WEIGHT 0.06f
#define HELD_BEND_WEIGHT 8.0f
// How much the strain of a ragdoll's joint counts. Its limbs overlap at the joint, so a slight gap does not show.
#define LIMP_WEIGHT 0.33f

// It turns within limits, against only friction.
INLINE Mask is_limp(const JointLanes *joint) {
    Mask has_friction = (joint->features & (HAS_MOTOR | IS_DRIVEN | TWISTS)) == (HAS_MOTOR | TWISTS);
    return has_friction & has(joint, HAS_LIMITS | HAS_CONE);
}

// See INERTIA_MARGIN. An inertia is raised no further than to that of a point mass on the arm; substeps do the rest.
INLINE void want_inertia(const Solver *solver, const JointBody *side, Index body, Linear arm, Real reach, Real impulse,
                         Real couple, bool overflow) {
    Fields mass = gather(solver->masses, body);
    Angular inverse = ANGULAR_FIELD(mass, Mass, inverse_inertia);
    Vec local_arm =
        DIMENSIONS == 3 ? quat_rotate(quat_inverse(side->rotation), VEC_OF_LINEAR(arm)) : VEC_OF_LINEAR(arm);
    Vec squares = vec_mul(local_arm, local_arm);
    Angular off_axis = angular_of(vec(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y));
    Real own_mass = inverse_or_zero(FIELD(mass, Mass, inverse_mass));
    FOR_SPIN_AXES (i) {
        Real stable = INERTIA_MARGIN * solver->tick->substep * (sqrt(off_axis.axis[i]) * impulse + couple);
        Real wanted =
            lane_max(lane_min(stable, 0.5f * own_mass * reach * reach), MIN_INERTIA * own_mass * off_axis.axis[i]);
        raise_strain(solver, WORD_OF(BodyStrain, of_joints.wanted_inertia) + i, body, wanted,
                     2 * wanted * inverse.axis[i] > 1, overflow);
    }
}

// Radians in a substep. A gyroscope that could nutate further would gain energy from its joint's corrections.
#define MAX_NUTATION 0.1f

// A wheel joint holds its axle too firmly for that, and a car should not pay for it.
INLINE void foresee_nutation(const Solver *solver, const JointLanes *joint, const JointBody *side, Index body,
                             bool overflow) {
    Vec inverse = VEC_FIELD(gather(solver->masses, body), Mass, inverse_inertia);
    Vec spin = quat_rotate(quat_inverse(side->rotation), VEC_OF_ANGULAR(side->velocity.angular));
    Real rate = middle_of(inverse) * vec_length(vec(spin.x / inverse.x, spin.y / inverse.y, spin.z / inverse.z));
    Mask cannot_spin = has(joint, IS_WHEEL) | (has(joint, HAS_LIMITS) & has(joint, TWISTS));
    Real excess = lane_min(rate * solver->tick->substep / MAX_NUTATION, 60.0f);
    raise_strain(solver, WORD_OF(BodyStrain, of_joints.foreseen_strain), body, MAX_STRAIN * excess * excess,
                 is_asymmetric(inverse) & (excess > 1) & !cannot_spin, overflow);
}

// The sizes of a joint's impulses in a substep.
typedef struct JointLoad {
    Real impulse, couple;
    Real driving;    // the motor's
    Real servo_spin; // the change of spin that a servo which holds its target prevents
} JointLoad;

// A joint opens by about as far as its impulse would move a body in a substep.
INLINE void measure_side(const Solver *solver, const JointLanes *joint, const JointBody *side, Real other_inverse_mass,
                         Linear arm, Angular spin_change, Mask is_leaf, JointLoad load, bool overflow) {
    float substep = solver->substep;
    Mask is_dynamic = side->inverse.linear > 0;
    Index body = is_dynamic ? gather_index(solver->awake, side->slot) : (Index)0;
    Real reach = lane_max(as_real(GATHER_FIELD(solver->poses, reach, body)), lane_max(linear_length(arm), 1e-6f));
    Real speed = load.impulse * side->inverse.linear, spin = angular_length(spin_change);
    Real weight =
        (has(joint, HOLDS_ROTATION | IS_SERVO) & !has(joint, IS_FLEXIBLE)) ? (Real)HELD_BEND_WEIGHT : (Real)BEND_WEIGHT;
    // A servo's sag is an error in what the user asked for, so it counts for more than a bend.
    Real rate = speed / reach + weight * lane_max(spin, 3 * load.servo_spin);
    // A needle that is held off its axis gives way by spinning, hundreds of times more easily than by moving.
    Real anchor_speed = linear_length(spin_cross(rotated_spin(side->spin_frame, spin_change), arm));
    rate = lane_max(rate, 0.25f * anchor_speed / reach);
    rate *= is_limp(joint) ? (Real)LIMP_WEIGHT : (Real)1;
    Real strain = rate * solver->tick->substep * substeps_per_stored_impulse(solver);
    // A couple counts as the force that would make it at the end of a beam of eight such bodies.
    Real newtons = (load.impulse + 0.125f * load.couple / reach) / substep;
    Real mass_ratio = side->inverse.linear * inverse_or_zero(other_inverse_mass);
    Real expected = strain * ANTICIPATION(Real, norm(LOAD3(solver->tick->gravity)), speed / substep, mass_ratio);
    Mask matters = is_dynamic & (expected > 0.125f * MAX_STRAIN);
    raise_strain(solver, WORD_OF(BodyStrain, of_joints.mass_ratio), body, mass_ratio, matters, overflow);
    raise_strain(solver, WORD_OF(BodyStrain, of_joints.is_limb), body, 1, is_dynamic & is_limp(joint), overflow);
    // Never 0, which marks the body as jointed.
    raise_strain(solver, WORD_OF(BodyStrain, of_joints.strain), body, lane_max(expected, 1e-20f), is_dynamic, overflow);
    raise_strain(solver, WORD_OF(BodyStrain, of_joints.compliance), body, strain / newtons, matters & (newtons > 0),
                 overflow);
    want_inertia(solver, side, body, arm, reach, is_leaf ? (Real)0 : load.impulse, is_leaf ? (Real)0 : load.couple,
                 overflow);
    if (DIMENSIONS == 3) {
        foresee_nutation(solver, joint, side, body, overflow);
    }
    if (joint->used & HAS_MOTOR) {
        Real force =
            load.driving / substep * ((has(joint, SPANS_GAP | SLIDES) & !has(joint, IS_WHEEL)) ? (Real)1 : 1 / reach);
        raise_strain(solver, WORD_OF(BodyStrain, applied_force), body, force,
                     is_dynamic & has(joint, IS_DRIVEN | IS_WHEEL), overflow);
    }
    if (joint->used & (HAS_SPRING | IS_FLEXIBLE)) {
        // A lightly damped spring needs short substeps, or the damping that keeps it stable would show.
        Real phase = 2 * M_PI_F * solver->tick->substep * SETTING(joint, spring_hertz);
        Mask is_lively = (SETTING(joint, spring_damping) < 0.05f) & (SETTING(joint, spring_hertz) < 60);
        raise_strain(solver, WORD_OF(BodyStrain, of_joints.foreseen_strain), body, 6 * phase * phase,
                     is_dynamic & is_lively & has(joint, HAS_SPRING | IS_FLEXIBLE), overflow);
    }
}
