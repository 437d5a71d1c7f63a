// The soft step's contact passes: a soft solve pushes overlaps apart, and a rigid relax removes the speed it added.
#pragma once

#include "kernels/physics/solver/contact_prepare.cl"
#include "kernels/physics/solver/momentum.cl"

// A jammed overlap pushes with a force of its push speed over the substep. This is the most, as a multiple of level
// 0's.
#define MAX_PUSH_FORCE 4.0f
// One iteration over a manifold leaves a few percent of an impact unsolved, which would cause a rebound and a spin.
#define IMPACT_SPEED 0.15f
#define IMPACT_ITERATIONS 4
#define MAX_WAITING_LOAD 50.0f // m/s2

// A manifold's points share two bodies and one normal. So only the normal speed and the relative spin are updated from
// point to point, and the summed impulse is applied to the bodies once.
typedef struct NormalRows {
    Real speed, speed_gain, total;
    Angular spin, spin_gain, about_b;
    InverseMass both;
} NormalRows;

INLINE NormalRows rows_begin(const Bodies *bodies, Linear normal) {
    Twist relative = relative_twist(bodies->a, bodies->b, bodies->offset);
    Angular lever_a = moment(bodies->offset, normal);
    NormalRows rows = {.speed = linear_dot(relative.linear, normal),
                       .spin = relative.angular,
                       .spin_gain = inv_inertia_mul(bodies->inv_mass_a, lever_a)};
    rows.speed_gain = linear_coupling(bodies, normal, normal, 1.0f) + angular_dot(lever_a, rows.spin_gain);
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        rows.both.angular[i] = bodies->inv_mass_a.angular[i] + bodies->inv_mass_b.angular[i];
    }
    return rows;
}

INLINE Real rows_speed(const NormalRows *rows, Angular lever) {
    return rows->speed + angular_dot(rows->spin, lever);
}

INLINE void rows_apply(NormalRows *rows, Angular lever, Real impulse) {
    rows->speed += impulse * (rows->speed_gain + angular_dot(rows->spin_gain, lever));
    rows->spin =
        angular_add(rows->spin, angular_add(rows->spin_gain, inv_inertia_mul(rows->both, lever), 1.0f), impulse);
    rows->total += impulse;
    rows->about_b = angular_add(rows->about_b, lever, impulse);
}

// How a pass treats the points of a manifold.
typedef struct Pass {
    bool relax;
    Real bias_rate, mass_scale;
    float rate; // substeps a second
    Mask is_untouched;
    Mask is_recovering; // see RECOVERY_TIME
    float max_push;

    Mask is_deferred; // to the next substep's reflections
} Pass;

// Returns the point's new accumulated impulse. A speculative point may close its gap, and no more.
INLINE Real solve_point(const global ConstraintPoint *point, const NormalRows *rows, Angular lever, Pass pass) {
    Real separation = *point->separation;
    Mask apart = separation > 0;
    Real bias = apart        ? separation * pass.rate
                : pass.relax ? (Real)0
                             : lane_max(separation * pass.bias_rate, -pass.max_push);
    Real scale = pass.relax ? (Real)1 : apart ? (Real)1 : pass.mass_scale;
    scale = pass.relax ? ((apart & pass.is_untouched) ? (Real)0 : scale) : scale;
    if (!pass.relax && any_lane(pass.is_recovering)) {
        Real holding = *point->impulse * (1.0f - scale) / lane_max(scale * *point->mass, 1e-30f);
        bias = (apart | !pass.is_recovering) ? bias : lane_max(bias, separation * RECOVERY_RATE - holding);
    }
    // Each point depends on the one before, so the terms that do not involve the speed are computed first.
    Real at_rest = scale * (*point->impulse - *point->mass * bias), mass = scale * *point->mass;
    return pass.is_deferred ? *point->impulse : lane_max(at_rest - mass * rows_speed(rows, lever), 0.0f);
}

// Extra iterations for the lanes that have an impact. Returns the change in the total normal impulse.
INLINE Real iterate_impact(global Constraint *c, NormalRows *rows, Pass pass, Mask is_impact) {
    Real before = rows->total;
    for (uint iteration = 0; iteration < IMPACT_ITERATIONS; iteration++) {
        for (uint i = 0, count = points_in(c); i < count; i++) {
            global ConstraintPoint *point = c->points + i;
            Angular lever = load_angular(point->lever);
            Real impulse = is_impact ? solve_point(point, rows, lever, pass) : *point->impulse;
            rows_apply(rows, lever, impulse - *point->impulse);
            *point->impulse = impulse;
        }
    }
    return rows->total - before;
}

INLINE Mask is_reflective(const global Constraint *c) {
    return fabs(*c->restitution) >= MIN_REFLECTED;
}

// Whether a point's bounce is a reflection: see restitution.cl. A body that could pass a whole other body in a substep
// might be reflected by the wrong one. And apply_restitution is exact under gravity, so it keeps what was already
// heading for a static shape along gravity.
INLINE Mask may_reflect(const Solver *solver, const global Constraint *c, uint i, Real closing) {
    Mask was_falling = (as_index(*c->slot_a) == 0) & (*c->points[i].mass > 0) &
                       (*c->approach[i] < -*c->bounce_threshold) & (*c->bounce_threshold > MIN_BOUNCE_THRESHOLD);
    return is_reflective(c) & (closing * solver->substep < *c->min_width) & !(was_falling & (*c->restitution > 0));
}

// A blow that is still travelling when the reflections run out must not be absorbed, while the overlap stays small.
CPU_OUTLINE Mask awaits_reflection(const Solver *solver, const global Constraint *c, const NormalRows *rows) {
    Mask is_closing = 0, may_wait = -1;
    for (uint i = 0; i < points_in(c); i++) {
        Real closing = *c->points[i].mass > 0 ? -rows_speed(rows, load_angular(c->points[i].lever)) : (Real)0;
        Real overlap = *c->points[i].mass > 0 ? closing * solver->substep - *c->points[i].separation : (Real)0;
        is_closing |= closing > *c->bounce_threshold;
        // A point that waits keeps its impulse, and the warm start repeats that. It must not be an impact's.
        Mask is_light = *c->points[i].impulse <= *c->points[i].mass * (MAX_WAITING_LOAD * solver->substep);
        may_wait &= may_reflect(solver, c, i, closing) & (overlap < 0.3f * *c->min_width) & is_light;
    }
    return is_closing & may_wait;
}

// See HEAVY_IMPACT_SPEED. Takes a fraction off each point's impulse, and returns the sum of what it took.
INLINE Real leak_impulses(global Constraint *c, NormalRows *rows, Real fraction) {
    Real before = rows->total;
    for (uint i = 0; i < points_in(c); i++) {
        Real lost = fraction * *c->points[i].impulse;
        rows_apply(rows, load_angular(c->points[i].lever), -lost);
        *c->points[i].impulse -= lost;
    }
    return before - rows->total;
}

INLINE Real impact_leak_of(const Solver *solver, Index slot) {
    return as_real(GATHER_FIELD(solver->strains, impact_leak, gather_index(solver->awake, slot)));
}

INLINE void solve_contact(const Solver *solver, global Constraint *c, bool relax, bool is_last, bool overflow) {
    const global Tick *tick = solver->tick;
    if (!solver->is_cached) {
        prefetch_constraint(c + 2, points_in(c));
    }
    Bodies bodies = load_bodies(solver, c);
    Linear normal = load_linear(c->normal);
    Mask is_static = bodies.inv_mass_a.linear == 0;
    // The last relax must not brake for a gap that closes only in the next tick: by then the body may have passed.
    Real bias_rate = is_static ? (Real)tick->static_contact.bias_rate : (Real)tick->contact.bias_rate;
    Pass pass = {relax,
                 bias_rate * (float)(1U << solver->level),
                 is_static ? (Real)tick->static_contact.mass_scale : (Real)tick->contact.mass_scale,
                 1.0f / solver->substep,
                 (Mask)(is_last ? -1 : 0),
                 0,
                 MAX_PUSH_SPEED,
                 0};
    for (uint i = 0, count = is_last ? points_in(c) : 0; i < count; i++) {
        pass.is_untouched &= *c->points[i].impulse == 0;
    }
    if (solver->level && !relax) {
        pass.max_push *= min(MAX_PUSH_FORCE / (1U << solver->level), 1.0f);
        pass.is_recovering = lanes_recovering(solver, gather_index(solver->awake, as_index(*c->slot_b)));
    }
    Real leak = 0;
    bool may_leak = solver->level && tick->levels.any_impact;
    if (may_leak) {
        leak = lane_max(impact_leak_of(solver, as_index(*c->slot_a)), impact_leak_of(solver, as_index(*c->slot_b)));
        pass.bias_rate = leak > 0 ? (Real)RECOVERY_RATE : pass.bias_rate;
        pass.mass_scale = leak > 0 ? (Real)1 : pass.mass_scale;
    }
    // Bodies move only before a relax pass, so the next soft pass reuses its separations.
    Twist moved = {{{0}}, {{0}}};
    Slide slide;
    bool any_slid = false;
    if (relax) {
        Twist of_a = gather_twists(solver->displacements, as_index(*c->slot_a));
        Twist of_b = gather_twists(solver->displacements, as_index(*c->slot_b));
        moved = relative_twist(of_a, of_b, bodies.offset);
        // Under the forces of a higher level, the correction would feed on itself.
        any_slid = !overflow && !solver->level &&
                   slide_begin(&slide, solver, c, &bodies, linear_sub(of_b.linear, of_a.linear));
    }
    NormalRows rows = rows_begin(&bodies, normal);
    if (tick->bounces & REFLECTS && !overflow && any_lane(is_reflective(c))) {
        NormalRows copy = rows;
        pass.is_deferred = awaits_reflection(solver, c, &copy);
    }
    Real load = 0;
    for (uint i = 0, count = points_in(c); i < count; i++) {
        global ConstraintPoint *point = c->points + i;
        Angular lever = load_angular(point->lever);
        if (relax) {
            *point->separation = *point->first_separation + twist_along(moved, normal, lever);
        }
        Real impulse = solve_point(point, &rows, lever, pass);
        rows_apply(&rows, lever, impulse - *point->impulse);
        *point->impulse = impulse;
        load += impulse;
    }
    Mask is_impact = fabs(rows.total) * (bodies.inv_mass_a.linear + bodies.inv_mass_b.linear) > IMPACT_SPEED;
    if (points_in(c) > 1 && any_lane(is_impact)) {
        load += iterate_impact(c, &rows, pass, is_impact & (*c->points[1].mass > 0));
    }
    if (may_leak) {
        load -= leak_impulses(c, &rows, rows.total < 0 ? leak : (Real)0);
    }
    apply_impulse(&bodies, linear_scale(normal, rows.total), rows.about_b);
    if (tick->bounces | tick->reports) {
        // A substep's impulse is the soft pass's, corrected by the relax pass.
        *c->total_impulse += relax ? rows.total : load;
    }
    if (tick->has_surfaces && any_lane(*c->rolling_arm > 0)) {
        solve_rolling(c, &bodies, lane_max(load, 0.0f));
    }
    solve_friction(c, &bodies, normal, lane_max(load, 0.0f), surface_velocity_of(solver, c));
    store_bodies(solver, c, &bodies, overflow);
    if (any_slid) {
        slide_end(&slide, solver, c);
    }
}

INLINE void store_impulses(const Solver *solver, const global Constraint *c, Index pair_slot) {
    Impulses impulses;
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        impulses.points[i] = i < points_in(c) ? *c->points[i].impulse : (Real)0;
    }
    LOAD_CELLS(impulses.friction, c->friction_impulse)
    scale_impulses(&impulses, substeps_per_stored_impulse(solver));
    scatter_impulses(solver->manifolds, pair_slot, impulses);
}

// Stores each pair's approach speed and impulse, for events. `bounce` is the restitution impulse, if any.
CPU_OUTLINE void store_impacts(const Solver *solver, const global Constraint *c, Index pair_slot, Real bounce) {
    Real speed = 0;
    for (uint i = 0; i < points_in(c); i++) {
        speed = *c->points[i].mass > 0 ? lane_max(speed, -*c->approach[i]) : speed;
    }
    Indices slots = {pair_slot}, speeds = {as_index(speed)}, impulses = {as_index(*c->total_impulse + bounce)};
    for (uint lane = 0; lane < LANES; lane++) {
        if (slots.lane[lane]) {
            solver->impacts[slots.lane[lane]] = (Impact){as_float(speeds.lane[lane]), as_float(impulses.lane[lane])};
        }
    }
}

CPU_OUTLINE void solve_contacts(const Solver *solver, uint colour) {
    Colour span = colour_span(solver, colour);
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        if (points_in(c)) {
            solve_contact(solver, c, false, false, is_overflow(solver, colour));
        }
    }
}

CPU_OUTLINE void relax_contacts(const Solver *solver, uint colour, bool is_last) {
    Colour span = colour_span(solver, colour);
    FOR_SHARE (group, solver, divide_up(span.count, LANES)) {
        global Constraint *c = constraint_at(solver, span, group);
        if (!points_in(c)) {
            continue;
        }
        if (is_last) {
            prefetch_pairs(solver, span, group + 2, true);
        }
        solve_contact(solver, c, true, is_last, is_overflow(solver, colour));
        if (is_last) {
            store_impulses(solver, c, pairs_at(solver, colour, group));
            add_contact_loads(solver, c, is_overflow(solver, colour));
        }
        if (is_last && solver->tick->reports) {
            store_impacts(solver, c, pairs_at(solver, colour, group), 0);
        }
    }
}
