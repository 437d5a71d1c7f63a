// Turns manifolds into constraints, and applies last tick's impulses as a first guess.
#pragma once

#include "kernels/physics/constraint.cl"
#include "kernels/physics/drift.cl"

#define NODE_WORDS ((uint)(sizeof(BodyNode) / sizeof(uint)))

// A body with n spilled constraints lends each 1/n of its mass, so that all can be solved at once.
INLINE Mobility prepare_side(const Solver *solver, Index body, Index slot, bool spilled, global Cell *cells,
                             global Real *share) {
    Fields row = gather(solver->mobilities, slot);
    if (spilled) {
        Real parts = most(to_real(gather_index(&solver->graph->spill_count, body * NODE_WORDS)), 1.0f);
        *share = 1.0f / parts;
        UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
            row.at[i] *= parts;
        }
    }
    UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
        *cells[i] = row.at[i];
    }
    return load_mobility(cells);
}

// The change in speed along `second` that a unit impulse along `first` makes, both at the end of an arm from b.
INLINE Real coupling(const Bodies *bodies, Linear arm, Linear first, Linear second) {
    Linear arm_a = linear_add(arm, bodies->offset, 1.0f);
    return (bodies->mobility_a.linear + bodies->mobility_b.linear) * linear_dot(first, second) +
           angular_dot(moment(arm_a, second), respond(bodies->mobility_a, moment(arm_a, first))) +
           angular_dot(moment(arm, second), respond(bodies->mobility_b, moment(arm, first)));
}

INLINE Real inverse_or_zero(Real value) {
    return value > 0 ? 1.0f / value : (Real)0;
}

// One mass for every direction of sliding, so that friction opposes the slip exactly. It is the lightest, for safety.
INLINE Real friction_mass(const Bodies *bodies, Linear arm, Linear n) {
#if DIMENSIONS == 3
    Vec normal = VEC_OF_LINEAR(n);
    Vec across = vec_pick(fabs(normal.x) > 0.6f, vec(normal.y, -normal.x, 0), vec(0, normal.z, -normal.y));
    across = vec_scale(across, inverse_or_zero(vec_length(across)));
    Linear u = linear_of(across), v = linear_of(vec_cross(normal, across));
    Real uu = coupling(bodies, arm, u, u), vv = coupling(bodies, arm, v, v), uv = coupling(bodies, arm, u, v);
    return inverse_or_zero(0.5f * (uu + vv) + sqrt(0.25f * (uu - vv) * (uu - vv) + uv * uv));
#else
    Linear tangent = {{n.at[1], -n.at[0]}};
    return inverse_or_zero(coupling(bodies, arm, tangent, tangent));
#endif
}

// The weighted sums that give the middle and the spread of the points that really touch.
typedef struct Patch {
    Linear origin, sum;
    Real weight, squares;
} Patch;

INLINE void prepare_friction(global Constraint *c, Bodies *bodies, Linear normal, Patch patch, Fields impulses) {
    Real scale = inverse_or_zero(patch.weight);
    Linear middle = linear_scale(patch.sum, scale), arm = linear_add(patch.origin, middle, 1.0f);
    Linear impulse = linear_of(vec_at(impulses, 4));
    impulse = linear_add(impulse, normal, -linear_dot(impulse, normal));
    *c->friction_mass = friction_mass(bodies, arm, normal);
    STORE_CELLS(c->friction_arm, arm.at)
    STORE_CELLS(c->friction_impulse, impulse.at)
    Angular about_b = moment(arm, impulse);
#if DIMENSIONS == 3
    Angular axis = angular_of(VEC_OF_LINEAR(normal));
    Angular spin = angular_add(respond(bodies->mobility_a, axis), respond(bodies->mobility_b, axis), 1.0f);
    *c->twist_mass = inverse_or_zero(angular_dot(axis, spin));
    *c->twist_radius = sqrt(most(patch.squares * scale - linear_dot(middle, middle), 0.0f));
    *c->twist_impulse = impulses.at[7];
    about_b = angular_add(about_b, axis, impulses.at[7]);
#endif
    apply_impulse(bodies, impulse, about_b);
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
    *c->slot_a = as_real(slot_a), *c->slot_b = as_real(slot_b), *c->point_count = as_real((Index)point_count);

    Index rows = pair_slot * MANIFOLD_ROWS;
    Fields pose_a = gather(solver->poses, body_a), pose_b = gather(solver->poses, body_b);
    Twist drift = drift_since(gather(solver->manifolds, rows + ROW_BUILT_AT), pose_a, pose_b);
    Fields plane = gather(solver->manifolds, rows + ROW_NORMAL);
    Quat from_a = quat_at(pose_a, 4);
    Linear local_normal = linear_at(plane, 0), normal = rotated(from_a, local_normal);
    Linear between = linear_add(linear_at(pose_b, 0), linear_at(pose_a, 0), -1.0f);
    Linear offset = linear_add(between, rotated(from_a, linear_at(plane, 4)), 1.0f);
    Bodies bodies = {gather_twists(solver->velocities, slot_a), gather_twists(solver->velocities, slot_b),
                     prepare_side(solver, body_a, slot_a, spilled, c->mobility_a, c->share_a),
                     prepare_side(solver, body_b, slot_b, spilled, c->mobility_b, c->share_b), offset};
    STORE_CELLS(c->normal, normal.at)
    STORE_CELLS(c->offset, bodies.offset.at)
    *c->friction = plane.at[3];

    Fields impulses = gather(solver->manifolds, rows + ROW_IMPULSES), points;
    Real lifted = linear_dot(drift.linear, local_normal), total = 0;
    Linear tilt = swing(drift.angular, local_normal);
    Angular about_b = {{0}};
    Patch patch = {{{0}}, {{0}}, 0, 0};
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        if (i >= point_count) {
            break;
        }
        if (i % 2 == 0) {
            points = gather(solver->manifolds, rows + ROW_POINTS + i / 2);
        }
        Linear local_arm = linear_at(points, i % 2 * 4), arm = rotated(from_a, local_arm);
        Angular lever = moment(arm, normal);
        Real separation = points.at[i % 2 * 4 + 3] + lifted - linear_dot(local_arm, tilt);
        Mask used = counts > i;
        global ConstraintPoint *point = c->points + i;
        STORE_CELLS(point->lever, lever.at)
        *point->mass = used ? inverse_or_zero(coupling(&bodies, arm, normal, normal)) : (Real)0;
        *point->impulse = impulses.at[i];
        *point->separation = *point->first_separation = separation;
        total += impulses.at[i];
        about_b = angular_add(about_b, lever, impulses.at[i]);

        // A point counts half at 2 mm from touching.
        Real distance = most(separation, 0.0f) * 500.0f, weight = used ? 1.0f / (1.0f + distance * distance) : (Real)0;
        patch.origin = i == 0 ? arm : patch.origin;
        Linear away = linear_add(arm, patch.origin, -1.0f);
        patch.sum = linear_add(patch.sum, away, weight);
        patch.weight += weight, patch.squares += weight * linear_dot(away, away);
    }
    apply_impulse(&bodies, linear_scale(normal, total), about_b);
    prepare_friction(c, &bodies, normal, patch, impulses);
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
        fetch_pairs(solver, span, group + 2, ROW_BUILT_AT);
        prepare_contact(solver, c, pairs_at(solver, colour, group), is_spill(solver, colour));
        if (solver->tick->bounces || solver->tick->reports) {
            *c->total_impulse = 0;
            record_approach(solver, c);
        }
    }
}
