// Central friction: one constraint at the middle of a manifold's points. In 3D it has two tangent rows and a twist
// about the normal, which makes three rows instead of eight.
#pragma once

#include "kernels/physics/solver/constraint.cl"

// Weighted sums for the centre and the radius of the contact patch.
typedef struct Patch {
    Linear origin, sum;
    Real weight, squares;
} Patch;

#if DIMENSIONS == 3
// One effective mass for all tangent directions, so that friction opposes the slip exactly. The least keeps it stable.
INLINE Real friction_mass(const Bodies *bodies, Linear arm, Linear n) {
    Vec normal = VEC_OF_LINEAR(n);
    Vec across = vec_pick(fabs(normal.x) > 0.6f, vec(normal.y, -normal.x, 0), vec(0, normal.z, -normal.y));
    across = vec_scale(across, inverse_or_zero(vec_length(across)));
    Linear u = linear_of(across), v = linear_of(vec_cross(normal, across));
    Real uu = coupling(bodies, arm, u, u), vv = coupling(bodies, arm, v, v), uv = coupling(bodies, arm, u, v);
    return inverse_or_zero(0.5f * (uu + vv) + sqrt(0.25f * (uu - vv) * (uu - vv) + uv * uv));
}

INLINE void prepare_friction(global Constraint *c, Bodies *bodies, Linear normal, Patch patch, Impulses last) {
    Real scale = inverse_or_zero(patch.weight);
    Linear middle = linear_scale(patch.sum, scale), arm = linear_add(patch.origin, middle, 1.0f);
    Linear impulse = {{last.friction[0], last.friction[1], last.friction[2]}};
    impulse = linear_add(impulse, normal, -linear_dot(impulse, normal));
    *c->friction_mass = friction_mass(bodies, arm, normal);
    STORE_CELLS(c->friction_arm, arm.axis)
    STORE_CELLS(c->friction_impulse, impulse.axis)
    Angular axis = angular_of(VEC_OF_LINEAR(normal));
    Angular spin =
        angular_add(inv_inertia_mul(bodies->inv_mass_a, axis), inv_inertia_mul(bodies->inv_mass_b, axis), 1.0f);
    *c->twist_mass = inverse_or_zero(angular_dot(axis, spin));
    *c->twist_radius = sqrt(lane_max(patch.squares * scale - linear_dot(middle, middle), 0.0f));
    *c->friction_impulse[TWIST_IMPULSE] = last.friction[TWIST_IMPULSE];
    apply_impulse(bodies, impulse, angular_add(moment(arm, impulse), axis, last.friction[TWIST_IMPULSE]));
}

INLINE Linear friction_impulse_of(const global Constraint *c) {
    return load_linear(c->friction_impulse);
}

INLINE void solve_friction(global Constraint *c, Bodies *bodies, Linear normal, Real load, Linear surface) {
    Real limit = *c->friction * load;
    Twist relative = relative_twist(bodies->a, bodies->b, bodies->offset);
    Linear arm = load_linear(c->friction_arm), old = load_linear(c->friction_impulse);
    Linear slip = linear_add(relative.linear, spin_cross(relative.angular, arm), 1.0f);
    slip = linear_add(slip, surface, 1.0f);
    slip = linear_add(slip, normal, -linear_dot(slip, normal));
    Linear impulse = linear_add(old, slip, -*c->friction_mass);
    Real size = linear_length(impulse);
    impulse = linear_scale(impulse, size > limit ? limit / size : (Real)1);
    STORE_CELLS(c->friction_impulse, impulse.axis)
    impulse = linear_sub(impulse, old);

    Angular axis = angular_of(VEC_OF_LINEAR(normal));
    Real twist_limit = limit * *c->twist_radius, old_twist = *c->friction_impulse[TWIST_IMPULSE];
    Real twist = old_twist - *c->twist_mass * angular_dot(relative.angular, axis);
    *c->friction_impulse[TWIST_IMPULSE] = twist = lane_min(lane_max(twist, -twist_limit), twist_limit);
    apply_impulse(bodies, impulse, angular_add(moment(arm, impulse), axis, twist - old_twist));
}
#else
INLINE Linear tangent_to(Linear normal) {
    return (Linear){{normal.axis[1], -normal.axis[0]}};
}

INLINE void apply_tangent_impulse(const global Constraint *c, Bodies *bodies, Linear tangent, Real impulse) {
    apply_impulse(bodies, linear_scale(tangent, impulse), (Angular){{*c->friction_lever * impulse}});
}

INLINE void prepare_friction(global Constraint *c, Bodies *bodies, Linear normal, Patch patch, Impulses last) {
    Linear arm = linear_add(patch.origin, patch.sum, inverse_or_zero(patch.weight)), tangent = tangent_to(normal);
    *c->friction_mass = inverse_or_zero(coupling(bodies, arm, tangent, tangent));
    *c->friction_lever = moment(arm, tangent).axis[0];
    *c->friction_impulse[0] = last.friction[0];
    apply_tangent_impulse(c, bodies, tangent, last.friction[0]);
}

INLINE Linear friction_impulse_of(const global Constraint *c) {
    return linear_scale(tangent_to(load_linear(c->normal)), *c->friction_impulse[0]);
}

INLINE void solve_friction(global Constraint *c, Bodies *bodies, Linear normal, Real load, Linear surface) {
    Linear tangent = tangent_to(normal);
    Twist relative = relative_twist(bodies->a, bodies->b, bodies->offset);
    Real slip = twist_along(relative, tangent, (Angular){{*c->friction_lever}}) + linear_dot(surface, tangent);
    Real limit = *c->friction * load, old = *c->friction_impulse[0];
    Real impulse = lane_min(lane_max(old - *c->friction_mass * slip, -limit), limit);
    *c->friction_impulse[0] = impulse;
    apply_tangent_impulse(c, bodies, tangent, impulse - old);
}
#endif

// The friction of an impact, which is no part of the contact's accumulated impulse. Returns its impulse on b.
INLINE Linear apply_impact_friction(global Constraint *c, Bodies *bodies, Linear normal, Real load, Linear surface) {
    Real kept[sizeof c->friction_impulse / sizeof(Cell)], zeros[sizeof kept / sizeof(Real)] = {0};
    LOAD_CELLS(kept, c->friction_impulse)
    STORE_CELLS(c->friction_impulse, zeros)
    solve_friction(c, bodies, normal, load, surface);
    Linear impulse = friction_impulse_of(c);
    STORE_CELLS(c->friction_impulse, kept)
    return impulse;
}
