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

// Gyroscopic motion: a body with unequal inertias conserves angular momentum, not angular velocity. Its free motion is
// split into a rotation about the momentum and one about each principal axis. That conserves the momentum exactly and
// bounds the energy, whereas stepping Euler's equations would gain or lose both.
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
    Quat rotation = quat_mul(rotation_by(outer), start.rotation);
    Vec rates = vec_scale(vec_sub(inverse, vec(middle, middle, middle)), duration), axis = vec(1, 0, 0);
    for (int i = 0; i < 3; i++, axis = vec(axis.z, axis.x, axis.y)) {
        Quat about_axis = quat_normalize(rotation_by(vec_mul(vec_mul(rates, momentum), axis)));
        rotation = quat_mul(rotation, about_axis);
        momentum = quat_rotate(quat_inverse(about_axis), momentum);
    }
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
