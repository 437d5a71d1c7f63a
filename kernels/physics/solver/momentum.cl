// Keeps angular momentum through contacts. A contact's levers are fixed for a tick, so once its bodies have slid, its
// impulses act on the two at different places, and make a couple. Turning both as one body takes that couple out again,
// and changes neither their linear momentum nor their speed at the contact.
#pragma once

#include "kernels/physics/solver/friction.cl"

// The share of the distance between two centres that they must move against each other before it is worth the work.
#define NOTABLE_SLIDE 0.004f

// From inertia to its inverse, or back. It is scaled first, because the cube of an inertia may be beyond a float.
INLINE Mobility inverted(Mobility m) {
#if DIMENSIONS == 3
    Real unit = 1.0f / (m.angular[0] + m.angular[1] + m.angular[2]);
    Real xx = m.angular[0] * unit, yy = m.angular[1] * unit, zz = m.angular[2] * unit;
    Real xy = m.angular[3] * unit, xz = m.angular[4] * unit, yz = m.angular[5] * unit;
    Mobility result = {0,
                       {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy, xz * yz - xy * zz, xy * yz - xz * yy,
                        xy * xz - xx * yz}};
    Real determinant = xx * result.angular[0] + xy * result.angular[3] + xz * result.angular[4];
    Real scale = unit / most(determinant, 1e-7f);
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        result.angular[i] *= scale;
    }
    return result;
#else
    return (Mobility){0, {1.0f / m.angular[0]}};
#endif
}

// The inverse inertia of both bodies as one, about their common centre.
INLINE Mobility joint_mobility(const Bodies *bodies, Linear between, Real reduced_mass) {
    Mobility sum = inverted(bodies->mobility_a), of_b = inverted(bodies->mobility_b);
    const Real *d = between.at;
#if DIMENSIONS == 3
    Real spread[] = {d[1] * d[1] + d[2] * d[2],
                     d[0] * d[0] + d[2] * d[2],
                     d[0] * d[0] + d[1] * d[1],
                     -d[0] * d[1],
                     -d[0] * d[2],
                     -d[1] * d[2]};
#else
    Real spread[] = {d[0] * d[0] + d[1] * d[1]};
#endif
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        sum.angular[i] += of_b.angular[i] + reduced_mass * spread[i];
    }
    return inverted(sum);
}

INLINE void add_to_twists(global Row *rows, Index slot, Twist change) {
    Twist twist = gather_twists(rows, slot);
    scatter_twists(
        rows, slot,
        (Twist){linear_add(twist.linear, change.linear, 1.0f), angular_add(twist.angular, change.angular, 1.0f)});
}

INLINE Linear centre_in_slot(const Solver *solver, Index slot) {
    return linear_of(vec_at(gather(solver->poses, gather_index(solver->awake, slot)), 0));
}

// What a relax sweep notes before it changes anything.
typedef struct Slide {
    Mask is_notable;
    Linear travel;  // of b's centre against a's, since the tick began
    Angular couple; // any that is known already
} Slide;

// `impulse` was on b, where the bodies are now.
OUTLINE void restore_momentum(const Solver *solver, const global Constraint *c, const Slide *slide,
                              const Linear *impulse) {
    Index a = slide->is_notable ? as_index(*c->slot_a) : (Index)0,
          b = slide->is_notable ? as_index(*c->slot_b) : (Index)0;
    Bodies bodies = {.mobility_a = load_mobility(c->mobility_a), .mobility_b = load_mobility(c->mobility_b)};
    Linear between =
        linear_add(linear_add(centre_in_slot(solver, b), centre_in_slot(solver, a), -1.0f), slide->travel, 1.0f);
    Angular couple =
        angular_add(slide->couple, moment(linear_add(between, load_linear(c->offset), -1.0f), *impulse), 1.0f);
    Real reduced_mass = 1.0f / (bodies.mobility_a.linear + bodies.mobility_b.linear);
    Angular none = {{0}},
            spin = angular_add(none, respond(joint_mobility(&bodies, between, reduced_mass), couple), -1.0f);
    Linear round = linear_scale(swing(spin, between), reduced_mass);
    Twist of_a = {linear_scale(round, -bodies.mobility_a.linear), spin},
          of_b = {linear_scale(round, bodies.mobility_b.linear), spin};
    // In both tables, so that it is no part of the next warm start.
    for (int table = 0; table < 2; table++) {
        add_to_twists(table ? solver->unconstrained : solver->velocities, a, of_a);
        add_to_twists(table ? solver->unconstrained : solver->velocities, b, of_b);
    }
}

// Momentum is not kept against what cannot yield, or cannot turn.
INLINE Mask both_turn(const global Constraint *c) {
    return (*c->mobility_a[1] > 0) & (*c->mobility_b[1] > 0);
}

INLINE Linear impulse_of(const global Constraint *c) {
    Real load = 0;
    for (uint i = 0; i < points_in(c); i++) {
        load += *c->points[i].impulse;
    }
    return linear_add(friction_impulse_of(c), load_linear(c->normal), load);
}

// Returns whether slide_end is needed after the sweep.
INLINE bool slide_begin(Slide *slide, const Solver *solver, const global Constraint *c, const Bodies *bodies,
                        Linear travel) {
    Mask is_far =
        linear_dot(travel, travel) > NOTABLE_SLIDE * NOTABLE_SLIDE * linear_dot(bodies->offset, bodies->offset);
    if (!any_lane(is_far & both_turn(c))) {
        return false;
    }
    // The soft sweep's impulse acted a substep ago.
    Linear back = linear_scale(linear_add(bodies->a.linear, bodies->b.linear, -1.0f), solver->tick->substep);
    *slide = (Slide){is_far & both_turn(c), travel, moment(back, impulse_of(c))};
    return true;
}

INLINE void slide_end(Slide *slide, const Solver *solver, const global Constraint *c) {
    Linear impulse = impulse_of(c);
    if (any_lane(slide->is_notable & (linear_dot(impulse, impulse) + angular_dot(slide->couple, slide->couple) > 0))) {
        restore_momentum(solver, c, slide, &impulse);
    }
}

OUTLINE void restore_after_bounce(const Solver *solver, const global Constraint *c, Linear impulse) {
    Linear travel = linear_add(gather_twists(solver->displacements, as_index(*c->slot_b)).linear,
                               gather_twists(solver->displacements, as_index(*c->slot_a)).linear, -1.0f);
    Slide slide = {both_turn(c), travel, {{0}}};
    restore_momentum(solver, c, &slide, &impulse);
}
