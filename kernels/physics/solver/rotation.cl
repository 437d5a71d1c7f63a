// Integrates a body's rotation over a tick.
#pragma once

#include "kernels/physics/space.cl"

// The quaternion of a rotation vector, not normalised.
INLINE Quat rotation_by(Vec angle) {
    // Without the cap, an absurd spin would overflow and leave a rotation of NaN.
    Real w, scale = lane_rotation_parts(lane_min(vec_dot(angle, angle), 100.0f), &w);
    return quat(vec_scale(angle, scale), w);
}

typedef struct Attitude {
    Quat rotation;
    Vec spin;
} Attitude;

// A slender body turns far more easily about its long axis than about the others, so an inertia that is held in world
// space for a tick would turn small errors into huge spins. The solver therefore keeps such a body's spin in a frame
// that swings with that axis, where its inertia really is constant.
INLINE Mask is_slender(Vec inverse) {
    return 3.0f * lane_max(inverse.x, lane_max(inverse.y, inverse.z)) > 2.0f * (inverse.x + inverse.y + inverse.z);
}

INLINE Vec long_axis_of(Vec inverse) {
    Real largest = lane_max(inverse.x, lane_max(inverse.y, inverse.z));
    return vec_pick(inverse.x == largest, vec(1, 0, 0), vec_pick(inverse.y == largest, vec(0, 1, 0), vec(0, 0, 1)));
}

INLINE Real middle_of(Vec v) {
    return lane_max(lane_min(v.x, v.y), lane_min(lane_max(v.x, v.y), v.z));
}

INLINE Mask is_asymmetric(Vec inverse) {
    return ((inverse.x != inverse.y) | (inverse.y != inverse.z)) & (inverse.x > 0);
}

// Euler's equations, in the frame of the principal axes.
INLINE Vec gyroscopic_acceleration(Vec spin, Vec inverse) {
    Vec inertia = vec(1.0f / inverse.x, 1.0f / inverse.y, 1.0f / inverse.z);
    Vec difference = vec(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y);
    return vec_mul(vec_mul(difference, inverse), vec(spin.y * spin.z, spin.z * spin.x, spin.x * spin.y));
}

INLINE Real twice_spin_energy(Attitude attitude, Vec inverse) {
    Vec own = quat_rotate(quat_inverse(attitude.rotation), attitude.spin);
    return vec_dot(own, vec(own.x / inverse.x, own.y / inverse.y, own.z / inverse.z));
}

// The spin of `end`, scaled in the chosen lanes so that it has the energy of `start`.
INLINE Vec spin_with_energy_of(Attitude start, Attitude end, Vec inverse, Mask is_chosen) {
    Real energy = twice_spin_energy(end, inverse), lost = twice_spin_energy(start, inverse) - energy;
    Real ratio = (is_chosen & (energy > 1e-20f)) ? lost / energy : (Real)0;
    return vec_add_scaled(end.spin, end.spin, ratio / (1 + sqrt(1 + ratio)));
}

// The turn, in the frame of the principal axes, that a free body makes besides that about its momentum. It is split
// into turns about the two outer axes, after Strang, and a last one takes back what those did to the energy.
INLINE Quat precession(Vec momentum, Vec inverse, float duration) {
    Real middle = middle_of(inverse), energy = vec_dot(momentum, vec_mul(momentum, inverse));
    Vec rates = vec_scale(vec_sub(inverse, vec(middle, middle, middle)), duration);
    Vec easy = vec_mul(rates, long_axis_of(inverse)), hard = vec_scale(vec_sub(rates, easy), 0.5f);
    Quat turn = quat(vec(0, 0, 0), 1);
    for (int i = 0; i < 3; i++) {
        Quat part = quat_normalize(rotation_by(vec_mul(i == 1 ? easy : hard, momentum)));
        turn = quat_mul(turn, part), momentum = quat_rotate(quat_inverse(part), momentum);
    }
    Vec spin = vec_mul(momentum, inverse);
    Real gained = energy > 1e-20f ? vec_dot(momentum, spin) / energy - 1 : (Real)0;
    Mask is_off = fabs(gained) > 1e-5f;
    if (any_lane(is_off)) {
        Vec slope = vec_scale(vec_cross(momentum, spin), is_off ? 1 / energy : (Real)0);
        Vec angle = vec_scale(slope, 0.5f * gained / (vec_dot(slope, slope) + 0.1f * fabs(gained) + 1e-10f));
        turn = quat_pick(is_off, quat_mul(turn, rotation_by(angle)), turn);
    }
    return turn;
}

// Gyroscopic motion: a body with unequal inertias conserves angular momentum, not angular velocity. Its free motion is
// split into a rotation about the momentum and a precession. That conserves the momentum and the energy, whereas
// stepping Euler's equations would gain or lose both.
INLINE Attitude rotate_freely(Attitude start, Vec turned, Vec inverse, float duration) {
    Real middle = middle_of(inverse);
    Vec inertia = vec(1.0f / inverse.x, 1.0f / inverse.y, 1.0f / inverse.z);
    Vec momentum = vec_mul(quat_rotate(quat_inverse(start.rotation), start.spin), inertia);
    Vec in_world = quat_rotate(start.rotation, momentum), wobble = vec_add_scaled(start.spin, in_world, -middle);
    Vec outer = vec_add_scaled(turned, wobble, -duration);
    // What constraints added to a slender body's twist turns it about its own axis, and its momentum swings with it.
    Real twist = 0;
    Vec long_axis = long_axis_of(inverse);
    if (any_lane(is_slender(inverse))) {
        Vec along = quat_rotate(start.rotation, long_axis);
        twist = is_slender(inverse) ? vec_dot(vec_add_scaled(turned, start.spin, -duration), along) : (Real)0;
        outer = vec_add_scaled(outer, along, -twist);
        in_world = vec_pick(is_slender(inverse), quat_rotate(quat_normalize(rotation_by(outer)), in_world), in_world);
    }
    Quat rotation = quat_mul(quat_mul(rotation_by(outer), start.rotation), precession(momentum, inverse, duration));
    rotation = quat_normalize(quat_mul(rotation, rotation_by(vec_scale(long_axis, twist))));
    return (Attitude){rotation, quat_rotate(rotation, vec_mul(quat_rotate(quat_inverse(rotation), in_world), inverse))};
}

INLINE Attitude attitude_pick(Mask mask, Attitude a, Attitude b) {
    return (Attitude){quat_pick(mask, a.rotation, b.rotation), vec_pick(mask, a.spin, b.spin)};
}

INLINE Attitude integrate_rotation(Attitude start, Vec turned, Vec inverse, float duration) {
    Attitude end = {quat_normalize(quat_mul(rotation_by(turned), start.rotation)), start.spin};
    if (DIMENSIONS == 3 && any_lane(is_asymmetric(inverse))) {
        end = attitude_pick(is_asymmetric(inverse), rotate_freely(start, turned, inverse, duration), end);
    }
    return end;
}
