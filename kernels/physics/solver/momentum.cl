// Conserves angular momentum through contacts. A contact's lever arms are fixed for a tick, so once its bodies have
// slid, its impulse acts on them at different points and makes a spurious couple. Rotating both as one rigid body
// cancels that couple, and changes neither their linear momentum nor their relative speed at the contact.
#pragma once

#include "kernels/physics/solver/friction.cl"

// The correction is skipped until the bodies have slid by this fraction of the distance between their centres.
#define MIN_SLIDE 0.004f

// Inverts an inertia tensor. It is scaled first, because the determinant could overflow a float.
INLINE InverseMass invert_inertia(InverseMass m) {
#if DIMENSIONS == 3
    Real unit = 1.0f / (m.angular[XX] + m.angular[YY] + m.angular[ZZ]);
    Real xx = m.angular[XX] * unit, yy = m.angular[YY] * unit, zz = m.angular[ZZ] * unit;
    Real xy = m.angular[XY] * unit, xz = m.angular[XZ] * unit, yz = m.angular[YZ] * unit;
    InverseMass result = {.angular = {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy, xz * yz - xy * zz,
                                      xy * yz - xz * yy, xy * xz - xx * yz}};
    Real determinant = xx * result.angular[XX] + xy * result.angular[XY] + xz * result.angular[XZ];
    Real scale = unit / lane_max(determinant, 1e-7f);
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        result.angular[i] *= scale;
    }
    return result;
#else
    return (InverseMass){0, {1.0f / m.angular[0]}};
#endif
}

// The inverse inertia of both bodies as one, about their common centre of mass, by the parallel axis theorem.
INLINE InverseMass combined_inverse_inertia(const Bodies *bodies, Linear between, Real reduced_mass) {
    InverseMass sum = invert_inertia(bodies->inv_mass_a), of_b = invert_inertia(bodies->inv_mass_b);
    Real x = between.axis[0], y = between.axis[1];
#if DIMENSIONS == 3
    Real z = between.axis[2], spread[] = {y * y + z * z, x * x + z * z, x * x + y * y, -x * y, -x * z, -y * z};
#else
    Real spread[] = {x * x + y * y};
#endif
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        sum.angular[i] += of_b.angular[i] + reduced_mass * spread[i];
    }
    return invert_inertia(sum);
}

INLINE Linear centre_in_slot(const Solver *solver, Index slot) {
    Fields pose = gather(solver->poses, gather_index(solver->awake, slot));
    return POSITION_IN(pose);
}

// What a relax pass records before it changes any impulse.
typedef struct Slide {
    Mask has_slid;
    Linear travel;  // of b's centre relative to a's, since the tick began
    Angular couple; // the spurious couple that is already known
} Slide;

// Cancels the spurious couple of `impulse`, which acted on b at the bodies' current positions.
CPU_OUTLINE void restore_momentum(const Solver *solver, const global Constraint *c, const Slide *slide,
                                  const Linear *impulse) {
    Mask is_due = slide->has_slid;
    if (solver->tick->has_locks) { // a lock takes up momentum too
        is_due &= (locks_in_slot(solver, as_index(*c->slot_a)) | locks_in_slot(solver, as_index(*c->slot_b))) == 0;
    }
    Index a = is_due ? as_index(*c->slot_a) : (Index)0, b = is_due ? as_index(*c->slot_b) : (Index)0;
    Bodies bodies = {.inv_mass_a = load_inverse_mass(&c->inv_mass_a), .inv_mass_b = load_inverse_mass(&c->inv_mass_b)};
    Linear between = linear_add(linear_sub(centre_in_slot(solver, b), centre_in_slot(solver, a)), slide->travel, 1.0f);
    Angular couple = angular_add(slide->couple, moment(linear_sub(between, load_linear(c->offset)), *impulse), 1.0f);
    Real reduced_mass = 1.0f / (bodies.inv_mass_a.linear + bodies.inv_mass_b.linear);
    InverseMass combined = combined_inverse_inertia(&bodies, between, reduced_mass);
    Angular none = {{0}}, spin = angular_sub(none, inv_inertia_mul(combined, couple));
    Linear orbit = linear_scale(spin_cross(spin, between), reduced_mass);
    Twist of_a = {linear_scale(orbit, -bodies.inv_mass_a.linear), spin},
          of_b = {linear_scale(orbit, bodies.inv_mass_b.linear), spin};
    // Added to both tables, so that it is no part of the next warm start.
    for (int table = 0; table < 2; table++) {
        add_to_twists(table ? solver->unconstrained : solver->velocities, a, of_a);
        add_to_twists(table ? solver->unconstrained : solver->velocities, b, of_b);
    }
}

// Momentum is not conserved against a static or kinematic body, or one with fixed rotation.
INLINE Mask both_rotate(const global Constraint *c) {
    return (*c->inv_mass_a.angular[XX] > 0) & (*c->inv_mass_b.angular[XX] > 0);
}

INLINE Linear impulse_of(const global Constraint *c) {
    return linear_add(friction_impulse_of(c), load_linear(c->normal), normal_impulse_of(c));
}

// Returns whether slide_end is needed after the pass.
INLINE bool slide_begin(Slide *slide, const Solver *solver, const global Constraint *c, const Bodies *bodies,
                        Linear travel) {
    Mask is_far = linear_dot(travel, travel) > MIN_SLIDE * MIN_SLIDE * linear_dot(bodies->offset, bodies->offset);
    if (!any_lane(is_far & both_rotate(c))) {
        return false;
    }
    // The soft pass's impulse acted one substep ago.
    Linear back = linear_scale(linear_sub(bodies->a.linear, bodies->b.linear), solver->substep);
    *slide = (Slide){is_far & both_rotate(c), travel, moment(back, impulse_of(c))};
    return true;
}

INLINE void slide_end(Slide *slide, const Solver *solver, const global Constraint *c) {
    Linear impulse = impulse_of(c);
    if (any_lane(slide->has_slid & (linear_dot(impulse, impulse) + angular_dot(slide->couple, slide->couple) > 0))) {
        restore_momentum(solver, c, slide, &impulse);
    }
}

// The bodies bounced when b had moved `further` from a than their displacements say.
CPU_OUTLINE void restore_after_bounce(const Solver *solver, const global Constraint *c, Linear impulse,
                                      Mask has_bounced, Linear further) {
    Linear travel = linear_sub(gather_twists(solver->displacements, as_index(*c->slot_b)).linear,
                               gather_twists(solver->displacements, as_index(*c->slot_a)).linear);
    Slide slide = {has_bounced & both_rotate(c), linear_add(travel, further, 1.0f), {{0}}};
    restore_momentum(solver, c, &slide, &impulse);
}
