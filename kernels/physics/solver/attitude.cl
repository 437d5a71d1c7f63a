// In 3D, a body with joints turns substep by substep, gyroscopic motion and inertia included, and the tick ends on that
// rotation. A rotation that was summed over the tick would end somewhere that its joints had not seen.
#pragma once

#include "kernels/physics/solver/constraint.cl"
#include "kernels/physics/solver/rotation.cl"
#include "kernels/physics/solver/substep_levels.cl"

// See INERTIA_MARGIN and MIN_INERTIA.
INLINE Vec stable_inverse_inertia(const Solver *solver, Index body, Vec inverse) {
    Angular lowered = angular_of(inverse);
    FOR_SPIN_AXES (i) {
        Real least = as_real(GATHER_FIELD(solver->strains, of_joints.min_inertia[i], body));
        lowered.axis[i] = least * lowered.axis[i] > 1 ? 1 / least : lowered.axis[i];
    }
    return VEC_OF_ANGULAR(lowered);
}

// Returns an InverseMassRow: the inverse inertia is rotated from the principal axes into world space.
INLINE Fields world_inverse_mass(Real linear, Vec inverse, Quat rotation) {
#if DIMENSIONS == 3
    Vec x = quat_rotate(rotation, vec(1, 0, 0)), y = quat_rotate(rotation, vec(0, 1, 0)), z = vec_cross(x, y);
    Vec first = vec(x.x, y.x, z.x), second = vec(x.y, y.y, z.y), third = vec(x.z, y.z, z.z);
    Vec first_scaled = vec_mul(first, inverse), second_scaled = vec_mul(second, inverse);
    return (Fields){{linear, vec_dot(first_scaled, first), vec_dot(second_scaled, second),
                     vec_dot(vec_mul(third, inverse), third), vec_dot(first_scaled, second),
                     vec_dot(first_scaled, third), vec_dot(second_scaled, third), 0}};
#else
    (void)rotation;
    return (Fields){{linear, inverse.z}};
#endif
}

INLINE bool has_attitudes(const global Tick *tick) {
    return DIMENSIONS == 3 && tick->joint_count;
}

// The two rows of a SlotAttitude. Slot 0's are zero, which quat_rotate takes for no rotation.
#define TURN_ROW(slot) (2 * (slot))
#define INERTIA_ROW(slot) (2 * (slot) + 1)

INLINE void scatter_turn(global SlotAttitude *attitudes, Index slot, Quat rotation, Quat spin_frame) {
    scatter(attitudes, TURN_ROW(slot), TURN_ROW(0),
            (Fields){{rotation.v.x, rotation.v.y, rotation.v.z, rotation.w, spin_frame.v.x, spin_frame.v.y,
                      spin_frame.v.z, spin_frame.w}});
}

// `inverse` is 0 for a body with angular locks, which is in no gyroscopic motion.
INLINE void begin_attitudes(const Solver *solver, Index slot, Quat rotation, Real inverse_mass, Vec inverse) {
    scatter_turn(solver->attitudes, slot, rotation, quat(vec(0, 0, 0), 1));
    scatter(solver->attitudes, INERTIA_ROW(slot), INERTIA_ROW(0),
            (Fields){{inverse.x, inverse.y, inverse.z, inverse_mass}});
}

INLINE Mask is_jointed(const global SlotAttitude *attitudes, Index slot) {
    return GATHER_FIELD(attitudes, is_jointed, slot) != 0;
}

// `spin` is as the solver holds it.
INLINE Attitude attitude_in(Fields turn, Vec spin) {
    return (Attitude){QUAT_FIELD(turn, SlotAttitude, rotation),
                      quat_rotate(QUAT_FIELD(turn, SlotAttitude, spin_frame), spin)};
}

CPU_OUTLINE void turn_jointed_bodies(const Solver *solver, const Index *slots) {
    Index slot = *slots;
    Fields turn = gather(solver->attitudes, TURN_ROW(slot)), inertia = gather(solver->attitudes, INERTIA_ROW(slot));
    Vec inverse = VEC_FIELD(inertia, SlotAttitude, inverse_inertia);
    Vec before = VEC_OF_ANGULAR(gather_twists(solver->velocities, slot).angular);
    Attitude start = attitude_in(turn, before);
    Attitude end = integrate_rotation(start, vec_scale(start.spin, solver->substep), inverse, solver->substep);
    if (any_lane(is_asymmetric(inverse))) {
        // Rounding is slightly biased, and thousands of substeps a second would spin a flywheel up.
        end.spin = spin_with_energy_of(start, end, inverse, is_asymmetric(inverse));
    }
    Quat spin_frame = QUAT_FIELD(turn, SlotAttitude, spin_frame);
    if (any_lane(is_slender(inverse))) {
        Vec from = quat_rotate(start.rotation, long_axis_of(inverse)),
            to = quat_rotate(end.rotation, long_axis_of(inverse));
        Quat turned =
            quat_normalize(quat_mul(quat(vec_cross(from, to), lane_max(1 + vec_dot(from, to), 1e-6f)), spin_frame));
        spin_frame = quat_pick(is_slender(inverse), turned, spin_frame);
    }
    scatter_turn(solver->attitudes, slot, end.rotation, spin_frame);
    // Added to both tables, so that it is no part of the next warm start.
    Twist change = {{{0}}, angular_of(vec_sub(quat_rotate(quat_inverse(spin_frame), end.spin), before))};
    Index changed = is_asymmetric(inverse) ? slot : (Index)0;
    if (any_lane(changed != 0)) {
        add_to_twists(solver->velocities, changed, change);
        add_to_twists(solver->unconstrained, changed, change);
        scatter(solver->inverse_masses, changed, 0,
                world_inverse_mass(FIELD(inertia, SlotAttitude, inverse_mass), inverse, end.rotation));
    }
}
