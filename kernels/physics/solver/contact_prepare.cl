// Builds contact constraints from manifolds, and warm starts them with the last tick's impulses.
#pragma once

#include "kernels/physics/solver/friction.cl"
#include "kernels/physics/solver/strain.cl"
#include "kernels/physics/solver/surfaces.cl"
#include "kernels/physics/solver/yielding_proxy.cl"

#define MAX_PUSH_SPEED 3.0f

INLINE InverseMass prepare_side(const Solver *solver, Index body, Index slot, bool overflow,
                                global InverseMassCells *cells) {
    InverseMass inverse = solver_inverse_mass(solver, slot, overflow ? mass_splits(solver, body) : (Real)1);
    *cells->linear = inverse.linear;
    STORE_CELLS(cells->angular, inverse.angular)
    return load_inverse_mass(cells);
}

INLINE void scale_impulses(Impulses *impulses, float scale) {
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        impulses->points[i] *= scale;
    }
    UNROLL for (uint i = 0; i < sizeof impulses->friction / sizeof(Real); i++) {
        impulses->friction[i] *= scale;
    }
}

// In m/s. Bounces along gravity must die out soon, or nothing would come to rest. Across it, slow ones matter.
#define VERTICAL_BOUNCE_THRESHOLD 1.0f
#define MIN_BOUNCE_THRESHOLD 0.05f

// `impulse` is the contact's warm start. Bodies that are pressed together count as resting under that acceleration.
INLINE void prepare_restitution(const Solver *solver, global Constraint *c, Real restitution, Real impulse) {
    float3 down = normalize_or(LOAD3(solver->tick->gravity), 0);
    Real slope = fabs(linear_dot(load_linear(c->normal), linear_of(vec(down.x, down.y, down.z))));
    Real pressed = impulse * (*c->inv_mass_a.linear + *c->inv_mass_b.linear) / (10 * solver->substep);
    *c->restitution = restitution;
    *c->bounce_threshold =
        lane_max(VERTICAL_BOUNCE_THRESHOLD * lane_min(lane_max(slope, pressed), 1.0f), MIN_BOUNCE_THRESHOLD);
}

// Past the depth at which the push reaches MAX_PUSH_SPEED, a manifold's points would all push alike, and a body would
// be jolted whenever one of them gave way to another. So the surface is moved back to that depth.
INLINE void limit_depth(const Solver *solver, global Constraint *c, Real deepest) {
    const global Tick *tick = solver->tick;
    Real excess = lane_max(deepest - MAX_PUSH_SPEED * (1 / tick->contact.bias_rate + tick->duration), 0.0f);
    if (solver->level && tick->joint_count) {
        // Limbs often overlap a little, against their joints. If that pushed harder at each level, its strain would
        // keep the level up, so it has the stiffness of level 0 until it counts as a jam.
        Mask are_jointed = has_joints(solver, as_index(*c->slot_a)) & has_joints(solver, as_index(*c->slot_b));
        Real relief = lane_min(deepest * (1 - 1.0f / (1U << 2 * solver->level)), JAMMED_OVERLAP * *c->min_width);
        excess = are_jointed ? lane_max(excess, relief) : excess;
    }
    for (uint i = 0; any_lane(excess > 0) && i < points_in(c); i++) {
        *c->points[i].separation = *c->points[i].first_separation += excess;
    }
}

INLINE uint max_point_count(Index counts) {
    return 1 + any_lane(counts > 1) + any_lane(counts > 2) + any_lane(counts > 3);
}

INLINE void prepare_contact(const Solver *solver, global Constraint *c, Index pair_slot, bool overflow) {
    Fields pair = gather(solver->pairs, pair_slot);
    Index body_a = INDEX_FIELD(pair, Pair, body_a), body_b = INDEX_FIELD(pair, Pair, body_b);
    Index slot_a = GATHER_FIELD(solver->graph, slot, body_a), slot_b = GATHER_FIELD(solver->graph, slot, body_b);
    Index counts = INDEX_FIELD(pair, Pair, point_count);
    uint point_count = max_point_count(counts);
    if (!solver->is_cached) {
        prefetch_constraint(c + 2, point_count);
    }
    *c->slot_a = as_real(slot_a), *c->slot_b = as_real(slot_b), *c->point_count = as_real((Index)point_count);

    Fields pose_a = gather(solver->poses, body_a), pose_b = gather(solver->poses, body_b);
    Twist drift = drift_since(gather(solver->built_at, pair_slot), pose_a, pose_b);
    Manifolds manifold = gather_manifolds(solver->manifolds, pair_slot, point_count);
    scale_impulses(&manifold.impulses, 1 / substeps_per_stored_impulse(solver));
    Quat from_a = ROTATION_IN(pose_a);
    Linear normal = rotated(from_a, manifold.normal);
    Linear between = linear_sub(POSITION_IN(pose_b), POSITION_IN(pose_a));
    Linear offset = linear_add(between, rotated(from_a, manifold.shift), 1.0f);
    Bodies bodies = {gather_twists(solver->velocities, slot_a), gather_twists(solver->velocities, slot_b),
                     prepare_side(solver, body_a, slot_a, overflow, &c->inv_mass_a),
                     prepare_side(solver, body_b, slot_b, overflow, &c->inv_mass_b), .offset = offset};
    load_locks(solver, c, &bodies);
    STORE_CELLS(c->normal, normal.axis)
    STORE_CELLS(c->offset, bodies.offset.axis)
    *c->friction = manifold.friction;
    Index proxy_body = has_proxy(INDEX_FIELD(pair, Pair, flags)) ? body_a : (Index)0;
    if (any_lane(proxy_body != 0)) {
        set_proxy_masses(solver, c, proxy_body, overflow);
        bodies.inv_mass_a.linear = *c->inv_mass_a.linear;
    }

    Real lifted = linear_dot(drift.linear, manifold.normal), total = 0, deepest = 0;
    Linear tilt = spin_cross(drift.angular, manifold.normal);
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
        STORE_CELLS(point->lever, lever.axis)
        *point->mass = used ? inverse_or_zero(coupling(&bodies, arm, normal, normal)) : (Real)0;
        *point->impulse = manifold.impulses.points[i];
        *point->separation = *point->first_separation = separation;
        deepest = used ? lane_max(deepest, -separation) : deepest;
        total += manifold.impulses.points[i];
        about_b = angular_add(about_b, lever, manifold.impulses.points[i]);

        // Speculative points count less towards the friction patch: half at a separation of 2 mm.
        Real distance = lane_max(separation, 0.0f) * 500.0f,
             weight = used ? 1.0f / (1.0f + distance * distance) : (Real)0;
        patch.origin = i == 0 ? arm : patch.origin;
        Linear away = linear_sub(arm, patch.origin);
        patch.sum = linear_add(patch.sum, away, weight);
        patch.weight += weight, patch.squares += weight * linear_dot(away, away);
    }
    apply_impulse(&bodies, linear_scale(normal, total), about_b);
    Real reach_a = bodies.inv_mass_a.linear > 0 ? FIELD(pose_a, Pose, reach) : (Real)HUGE_LENGTH;
    *c->min_width = 2 * lane_min(reach_a, FIELD(pose_b, Pose, reach));
    find_jams(solver, c, deepest);
    limit_depth(solver, c, deepest);
    if (solver->tick->bounces) {
        prepare_restitution(solver, c, manifold.restitution, total);
    }
    if (solver->tick->has_surfaces) {
        prepare_surfaces(solver, c, body_a, body_b, patch.origin);
    }
    prepare_friction(c, &bodies, normal, patch, manifold.impulses);
    if (any_lane(proxy_body != 0)) {
        bodies.a.linear =
            gripped_velocity(solver, proxy_body, gather_twists(solver->velocities, slot_a).linear, bodies.a.linear);
    }
    store_bodies(solver, c, &bodies, overflow);
}

// Records each point's relative normal velocity before any constraint acts, for restitution and hit events.
INLINE void record_approach(const Solver *solver, global Constraint *c) {
    Twist closing = relative_twist(gather_twists(solver->unconstrained, as_index(*c->slot_a)),
                                   gather_twists(solver->unconstrained, as_index(*c->slot_b)), load_linear(c->offset));
    for (uint i = 0; i < points_in(c); i++) {
        *c->approach[i] = twist_along(closing, load_linear(c->normal), load_angular(c->points[i].lever));
    }
}

CPU_OUTLINE void prepare_contacts(const Solver *solver, uint colour) {
    Colour span = colour_span(solver, colour);
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        Index pair_slot = pairs_at(solver, colour, group);
        if (!any_lane(pair_slot != 0)) {
            *c->point_count = 0;
            continue;
        }
        prefetch_pairs(solver, span, group + 2, false);
        prepare_contact(solver, c, pair_slot, is_overflow(solver, colour));
        if (solver->tick->bounces || solver->tick->reports) {
            *c->total_impulse = 0;
            record_approach(solver, c);
        }
    }
}
