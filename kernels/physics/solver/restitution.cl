// Restitution. The solver's passes would spread a blow evenly over a cluster of bodies, so bodies that meet are
// reflected pair by pair before each substep, until none is closing. A blow then travels through a cluster, as in
// Newton's cradle.
#pragma once

#include "kernels/physics/solver/contact_solve.cl"

#define TOUCHING_GAP 1e-3f
// From this restitution up, a pair keeps its energy at some cost to its angular momentum.
#define ELASTIC 0.95f

// Drives each point whose wanted speed is above 0 to at least that. It iterates, or a box that lands flat would spin.
CPU_OUTLINE void solve_rebound(const global Constraint *c, NormalRows *rows, const Real *wanted) {
    Real impulses[SOLVED_POINTS] = {0};
    NormalRows before = *rows;
    for (uint iteration = 0, count = points_in(c); iteration < 12 * count; iteration++) {
        uint i = iteration % count;
        Angular lever = load_angular(c->points[i].lever);
        Real impulse = lane_max(impulses[i] + *c->points[i].mass * (wanted[i] - rows_speed(rows, lever)), 0.0f);
        impulse = wanted[i] > 0 ? impulse : (Real)0;
        rows_apply(rows, lever, impulse - impulses[i]);
        impulses[i] = impulse;
    }
    // On a slender body it converges slowly. A line search keeps what is left over from adding energy.
    Real asked = 0, given = 0;
    for (uint i = 0; i < points_in(c); i++) {
        Angular lever = load_angular(c->points[i].lever);
        asked += impulses[i] * (wanted[i] - rows_speed(&before, lever));
        given += impulses[i] * (rows_speed(rows, lever) - rows_speed(&before, lever));
    }
    Real share = given > asked ? lane_max(asked, 0.0f) * inverse_or_zero(given) : (Real)1;
    rows->total *= share, rows->about_b = angular_add((Angular){{0}}, rows->about_b, share);
}

// Returns how far into the substep the first point hits, or a whole substep if none is to be reflected. A hit that
// had to wait is in the past.
INLINE Real time_of_hit(const Solver *solver, global Constraint *c, const NormalRows *rows, Twist moved) {
    Real time = solver->substep, threshold = *c->bounce_threshold;
    Mask is_allowed = -1;
    for (uint i = 0; i < points_in(c); i++) {
        global ConstraintPoint *point = c->points + i;
        Angular lever = load_angular(point->lever);
        Real gap = *point->first_separation + twist_along(moved, load_linear(c->normal), lever);
        Real closing = *point->mass > 0 ? -rows_speed(rows, lever) : (Real)0;
        *point->separation = is_reflective(c) ? gap : *point->separation;
        time = closing > threshold ? lane_min(time, lane_max(gap / closing, -2 * solver->substep)) : time;
        is_allowed &= may_reflect(solver, c, i, closing);
    }
    return is_allowed ? time : (Real)solver->substep;
}

// The change is no part of the next warm start, and has acted only since `time`.
INLINE void record_reflection(const Solver *solver, Index slot, Twist before, Twist after, Real time) {
    Twist change = {linear_sub(after.linear, before.linear), angular_sub(after.angular, before.angular)};
    scatter_twists(solver->unconstrained, slot, after);
    add_to_twists(solver->velocities, slot, change);
    add_to_twists(solver->displacements, slot,
                  (Twist){linear_scale(change.linear, -time), angular_add((Angular){{0}}, change.angular, -time)});
}

// Against what cannot be moved, there is no angular momentum to keep.
INLINE void mark_bounced(const Solver *solver, const global Constraint *c, Mask has_bounced) {
    Indices a = {*c->inv_mass_a.linear > 0 ? as_index(*c->slot_a) : (Index)0}, b = {as_index(*c->slot_b)};
    Mask is_due = has_bounced & ((a.all == 0) | (fabs(*c->restitution) >= ELASTIC));
    for (uint bits = DIMENSIONS == 3 && solver->tick->bounces & REFLECTS ? lane_bits(is_due) : 0; bits;
         bits &= bits - 1) {
        uint lane = lowest_bit(bits);
        atomic_or(&solver->strains[solver->awake[b.lane[lane]]].keeps_energy, 1);
        if (a.lane[lane]) {
            atomic_or(&solver->strains[solver->awake[a.lane[lane]]].keeps_energy, 1);
        }
    }
}

CPU_OUTLINE bool reflect_contact(const Solver *solver, global Constraint *c) {
    Bodies bodies = load_bodies(solver, c);
    // Without the warm start, which after an impact is a velocity that the body does not really have.
    Index slot_a = as_index(*c->slot_a), slot_b = as_index(*c->slot_b);
    bodies.a = gather_twists(solver->unconstrained, slot_a), bodies.b = gather_twists(solver->unconstrained, slot_b);
    Linear normal = load_linear(c->normal);
    NormalRows rows = rows_begin(&bodies, normal);
    Twist moved = relative_twist(gather_twists(solver->displacements, slot_a),
                                 gather_twists(solver->displacements, slot_b), bodies.offset);
    Real time = time_of_hit(solver, c, &rows, moved), wanted[SOLVED_POINTS];
    Mask hits = time < solver->substep;
    if (!any_lane(hits)) {
        return false;
    }
    // A ball that the narrow phase did not expect to be hit has a stale normal. Restoring the angular momentum would
    // then spin it up, and add energy.
    Mask restores = 0;
    for (uint i = 0; i < points_in(c); i++) {
        Mask is_off_centre = angular_length(load_angular(c->points[i].lever)) > 1e-3f * *c->min_width;
        restores |= (*c->points[i].mass > 0) &
                    (is_off_centre | ((*c->restitution > 0) & (*c->approach[i] < -*c->bounce_threshold)));
        Real speed = rows_speed(&rows, load_angular(c->points[i].lever));
        Mask touches = hits & (*c->points[i].separation + speed * time < TOUCHING_GAP);
        wanted[i] = touches ? -speed * fabs(*c->restitution) : (Real)0;
        *c->approach[i] = touches ? lane_min(*c->approach[i], speed) : *c->approach[i];
    }
    // Restoring the angular momentum also changes the energy a little, and an elastic pair has none to spare.
    restores &= fabs(*c->restitution) < ELASTIC;
    solve_rebound(c, &rows, wanted);
    Twist a = bodies.a, b = bodies.b;
    apply_impulse(&bodies, linear_scale(normal, rows.total), rows.about_b);
    Linear impulse = linear_add(apply_impact_friction(c, &bodies, normal, rows.total, surface_velocity_of(solver, c)),
                                normal, rows.total);
    record_reflection(solver, (hits & (bodies.inv_mass_a.linear > 0)) ? slot_a : (Index)0, a, bodies.a, time);
    record_reflection(solver, hits ? slot_b : (Index)0, b, bodies.b, time);
    restore_after_bounce(solver, c, impulse, hits & restores,
                         linear_scale(linear_sub(bodies.b.linear, bodies.a.linear), time));
    mark_bounced(solver, c, hits);
    *c->total_impulse += rows.total;
    *c->restitution = hits ? -fabs(*c->restitution) : *c->restitution;
    return true;
}

// A sweep is skipped if the one before it reflected nothing. The overflow is left to apply_restitution.
CPU_OUTLINE void reflect_contacts(const Solver *solver, SolverStep step) {
    Colour span = colour_span(solver, step.colour);
    if (is_overflow(solver, step.colour) || !span.count ||
        (step.stage == STAGE_REFLECT_AGAIN && atomic_add(solver->last_reflection, 0) + 1 < step.sweep)) {
        return;
    }
    bool any = false;
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        any |= points_in(c) && any_lane(is_reflective(c)) && reflect_contact(solver, c);
    }
    if (any) {
        atomic_max(solver->last_reflection, step.sweep);
    }
}

// The rebound speed of a point that hit, or 0. It comes from energy, because the point fell through its speculative gap
// after its approach speed was recorded. Velocities lag positions by half a substep, hence the halves of `fall`.
INLINE Real bounce_speed(const global Constraint *c, uint i, Real restitution, Real fall, float substep) {
    Real approach = *c->approach[i] - 0.5f * fall, twice_gravity = fall * (2 / substep);
    Real impact_squared = approach * approach - twice_gravity * *c->points[i].first_separation;
    Real leaving_squared = restitution * restitution * impact_squared + twice_gravity * *c->points[i].separation;
    Mask hit = (restitution > 0) & (*c->total_impulse > 0) & (approach < -*c->bounce_threshold) &
               (*c->points[i].separation < TOUCHING_GAP);
    return hit ? sqrt(lane_max(leaving_squared, 0.0f)) - 0.5f * fall : (Real)0;
}

// Bounces what the substeps have stopped: impacts on static shapes, and any that reflect_contacts left.
CPU_OUTLINE void apply_restitution(const Solver *solver, uint colour) {
    Colour span = colour_span(solver, colour);
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        Real restitution = points_in(c) ? *c->restitution : (Real)0;
        if (!any_lane(restitution > 0)) {
            continue;
        }
        Linear normal = load_linear(c->normal);
        Real fall = linear_dot(gather_twists(solver->external_deltas, as_index(*c->slot_b)).linear, normal) -
                    linear_dot(gather_twists(solver->external_deltas, as_index(*c->slot_a)).linear, normal);
        Bodies bodies = load_bodies(solver, c);
        NormalRows rows = rows_begin(&bodies, normal);
        Real wanted[SOLVED_POINTS];
        for (uint i = 0; i < points_in(c); i++) {
            wanted[i] = bounce_speed(c, i, restitution, fall, solver->substep);
        }
        solve_rebound(c, &rows, wanted);
        apply_impulse(&bodies, linear_scale(normal, rows.total), rows.about_b);
        store_bodies(solver, c, &bodies, is_overflow(solver, colour));
        if (any_lane(rows.total > 0)) {
            mark_bounced(solver, c, rows.total > 0);
            // The bodies are parting, so the impact must not warm start the next tick.
            scatter_impulses(solver->manifolds, rows.total > 0 ? pairs_at(solver, colour, group) : (Index)0,
                             (Impulses){{0}, {0}});
        }
        if (!is_overflow(solver, colour) && any_lane(rows.total > 0)) {
            restore_after_bounce(solver, c, linear_scale(normal, rows.total), rows.total > 0, (Linear){{0}});
        }
        if (solver->tick->reports) {
            store_impacts(solver, c, pairs_at(solver, colour, group), rows.total);
        }
    }
}
