// Surface velocity, for conveyors, and rolling resistance.
#pragma once

#include "kernels/physics/solver/constraint.cl"

typedef struct Surface {
    Linear velocity; // in world space
    Real rolling_resistance;
} Surface;

INLINE Surface surface_of(const Solver *solver, Index body) {
    Index shape = GATHER_FIELD(solver->masses, first_shape, body);
    Linear velocity;
    FOR_AXES (i) {
        velocity.axis[i] = as_real(GATHER_FIELD(solver->shapes, surface_velocity[i], shape));
    }
    Fields pose = gather(solver->poses, body);
    return (Surface){rotated(ROTATION_IN(pose), velocity),
                     as_real(GATHER_FIELD(solver->shapes, rolling_resistance, shape))};
}

// `arm` runs from b's centre to a contact point. A pair has the larger of the two coefficients. Its radius is the
// distance from the contact plane to the centre of the body that has that one, or to b's if that body is not dynamic.
CPU_OUTLINE void prepare_surfaces(const Solver *solver, global Constraint *c, Index body_a, Index body_b, Linear arm) {
    Surface a = surface_of(solver, body_a), b = surface_of(solver, body_b);
    Linear velocity = linear_sub(b.velocity, a.velocity);
    STORE_CELLS(c->surface_velocity, velocity.axis)
    Mask a_rolls = (a.rolling_resistance > b.rolling_resistance) & (*c->inv_mass_a.linear > 0);
    arm = linear_add(arm, load_linear(c->offset), a_rolls ? (Real)1 : (Real)0);
    *c->rolling_arm =
        lane_max(a.rolling_resistance, b.rolling_resistance) * fabs(linear_dot(arm, load_linear(c->normal)));
    FOR_SPIN_AXES (i) {
        *c->rolling_impulse[i] = 0;
    }
}

INLINE Linear surface_velocity_of(const Solver *solver, const global Constraint *c) {
    return solver->tick->has_surfaces ? load_linear(c->surface_velocity) : (Linear){{0}};
}

// A torque against the relative spin, of at most the rolling arm times the normal force. It has no warm start from the
// last tick, so it is solved before friction: it then cancels the spin that friction's warm start gave a resting ball.
INLINE void solve_rolling(global Constraint *c, Bodies *bodies, Real load) {
    Angular spin = angular_sub(bodies->b.angular, bodies->a.angular), old = load_angular(c->rolling_impulse);
    Angular response =
        angular_add(inv_inertia_mul(bodies->inv_mass_a, spin), inv_inertia_mul(bodies->inv_mass_b, spin), 1.0f);
    Angular impulse = angular_add(old, spin, -angular_dot(spin, spin) / lane_max(angular_dot(spin, response), 1e-30f));
    Real size = angular_length(impulse), limit = *c->rolling_arm * load;
    impulse = angular_add((Angular){{0}}, impulse, size > limit ? limit / size : (Real)1);
    STORE_CELLS(c->rolling_impulse, impulse.axis)
    apply_impulse(bodies, (Linear){{0}}, angular_sub(impulse, old));
}
