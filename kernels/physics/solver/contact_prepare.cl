// Turns manifolds into constraints, and applies last tick's impulses as a first guess.
#pragma once

#include "kernels/physics/solver/friction.cl"

INLINE Mobility prepare_side(const Solver *solver, Index body, Index slot, bool spilled, global Cell *cells) {
    Fields row = gather(solver->mobilities, slot);
    if (spilled) {
        Real parts = spilled_parts(solver, body);
        UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
            row.at[i] *= parts;
        }
    }
    UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
        *cells[i] = row.at[i];
    }
    return load_mobility(cells);
}

INLINE uint most_points(Index counts) {
    return 1 + any_lane(counts > 1) + any_lane(counts > 2) + any_lane(counts > 3);
}

INLINE void prepare_contact(const Solver *solver, global Constraint *c, Index pair_slot, bool spilled) {
    Fields pair = gather(solver->pairs, pair_slot);
    Index body_a = as_index(pair.at[2]), body_b = as_index(pair.at[3]), counts = as_index(pair.at[5]);
    Index slot_a = gather_index(&solver->graph->slot, body_a * NODE_WORDS);
    Index slot_b = gather_index(&solver->graph->slot, body_b * NODE_WORDS);
    uint point_count = most_points(counts);
    if (!solver->is_cached) {
        fetch_constraint(c + 2, point_count);
    }
    *c->slot_a = as_real(slot_a), *c->slot_b = as_real(slot_b), *c->point_count = as_real((Index)point_count);

    Fields pose_a = gather(solver->poses, body_a), pose_b = gather(solver->poses, body_b);
    Twist drift = drift_since(gather(solver->built_at, pair_slot), pose_a, pose_b);
    Manifolds manifold = gather_manifolds(solver->manifolds, pair_slot, point_count);
    Quat from_a = quat_at(pose_a, 4);
    Linear normal = rotated(from_a, manifold.normal);
    Linear between = linear_add(linear_at(pose_b, 0), linear_at(pose_a, 0), -1.0f);
    Linear offset = linear_add(between, rotated(from_a, manifold.shift), 1.0f);
    Bodies bodies = {gather_twists(solver->velocities, slot_a), gather_twists(solver->velocities, slot_b),
                     prepare_side(solver, body_a, slot_a, spilled, c->mobility_a),
                     prepare_side(solver, body_b, slot_b, spilled, c->mobility_b), offset};
    STORE_CELLS(c->normal, normal.at)
    STORE_CELLS(c->offset, bodies.offset.at)
    *c->friction = manifold.friction;

    Real lifted = linear_dot(drift.linear, manifold.normal), total = 0;
    Linear tilt = swing(drift.angular, manifold.normal);
    Angular about_b = {{0}};
    Patch patch = {{{0}}, {{0}}, 0, 0};
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        if (i >= point_count) {
            break;
        }
        Linear local_arm = manifold.points[i], arm = rotated(from_a, local_arm);
        Angular lever = moment(arm, normal);
        Real separation = manifold.separations[i] + lifted - linear_dot(local_arm, tilt);
        Mask used = counts > i;
        global ConstraintPoint *point = c->points + i;
        STORE_CELLS(point->lever, lever.at)
        *point->mass = used ? inverse_or_zero(coupling(&bodies, arm, normal, normal)) : (Real)0;
        *point->impulse = manifold.impulses.points[i];
        *point->separation = *point->first_separation = separation;
        total += manifold.impulses.points[i];
        about_b = angular_add(about_b, lever, manifold.impulses.points[i]);

        // A point counts half at 2 mm from touching.
        Real distance = most(separation, 0.0f) * 500.0f, weight = used ? 1.0f / (1.0f + distance * distance) : (Real)0;
        patch.origin = i == 0 ? arm : patch.origin;
        Linear away = linear_add(arm, patch.origin, -1.0f);
        patch.sum = linear_add(patch.sum, away, weight);
        patch.weight += weight, patch.squares += weight * linear_dot(away, away);
    }
    apply_impulse(&bodies, linear_scale(normal, total), about_b);
    prepare_friction(c, &bodies, normal, patch, manifold.impulses);
    store_bodies(solver, c, &bodies, spilled);
}

// How fast each point closes before any constraint acts.
INLINE void record_approach(const Solver *solver, global Constraint *c) {
    Twist closing = relative_twist(gather_twists(solver->unconstrained, as_index(*c->slot_a)),
                                   gather_twists(solver->unconstrained, as_index(*c->slot_b)), load_linear(c->offset));
    for (uint i = 0; i < points_in(c); i++) {
        *c->approach[i] = twist_along(closing, load_linear(c->normal), load_angular(c->points[i].lever));
    }
}

OUTLINE void prepare_contacts(const Solver *solver, uint colour) {
    Colour span = colour_span(solver, colour);
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        fetch_pairs(solver, span, group + 2, false);
        prepare_contact(solver, c, pairs_at(solver, colour, group), is_spill(solver, colour));
        if (solver->tick->bounces || solver->tick->reports) {
            *c->total_impulse = 0;
            record_approach(solver, c);
        }
    }
}
