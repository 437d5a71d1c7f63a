// Measures how hard the solver's constraints squeeze each body, which decides the next tick's substep levels.
#pragma once

#include "kernels/physics/solver/constraint.cl"
#include "kernels/physics/solver/substep_levels.cl"

// Seconds. A strain is remembered, so that a swinging load finds its level still there.
#define STRAIN_MEMORY 0.5f
// Seconds over which the load on a body is averaged, so that an impact does not pass for a tall stack.
#define WEIGHTS_AVERAGING 0.1f
// A heavy body's load takes several ticks to build up on soft constraints. So a body that is being squeezed, and has a
// heavier neighbour, expects that one's whole weight, up to this many times the present load.
#define MAX_ANTICIPATION 30.0f
// Seconds of overload after which a body counts as wedged, and of no strain after which it is free again.
#define WEDGED_TIME 0.15f
// As a fraction of the smaller body's width, and in seconds.
#define JAMMED_OVERLAP 0.1f
#define JAM_MEMORY 0.2f
// A radian of bend in a joint counts as this much stretch.
#define JOINT_BEND_WEIGHT 0.25f

INLINE Mask lanes_recovering(const Solver *solver, Index body) {
    const global uint *times = (const global uint *)&solver->strains->recovery_time;
    return as_real(gather_index(times, body * (uint)(sizeof(BodyStrain) / sizeof(uint)))) > 0;
}

// `load` is an acceleration.
INLINE float anticipation(const global Tick *tick, float load, float mass_ratio) {
    float gravity = norm(LOAD3(tick->gravity));
    return load > 2 * gravity ? clamp(mass_ratio * gravity / load, 1.0f, MAX_ANTICIPATION) : 1;
}

// A deep overlap with a kinematic body, or with one of like mass, comes from a misfit or a crush and not from weight.
// Stiffer contacts would only fire the bodies out, so its island stays at level 0.
INLINE void find_jams(const Solver *solver, const global Constraint *c) {
    Real deepest = 0, inverse_a = *c->inv_mass_a.linear, inverse_b = *c->inv_mass_b.linear;
    for (uint i = 0; i < points_in(c); i++) {
        deepest = *c->points[i].mass > 0 ? lane_max(deepest, -*c->points[i].separation) : deepest;
    }
    Mask is_misfit = (inverse_a == 0) | ((inverse_a < 8 * inverse_b) & (inverse_b < 8 * inverse_a));
    Indices slots = {as_index(*c->slot_b)};
    Mask is_jammed = (deepest > JAMMED_OVERLAP * *c->min_width) & is_misfit & (as_index(*c->slot_a) != 0);
    for (uint bits = lane_bits(is_jammed); bits; bits &= bits - 1) {
        uint body = solver->awake[slots.lane[lowest_bit(bits)]];
        atomic_max((global uint *)&solver->strains[body].jammed_time, as_uint(JAM_MEMORY));
    }
}

// Sums, for each body, the speed changes that its contacts' normal impulses would cause alone.
INLINE void add_contact_loads(const Solver *solver, const global Constraint *c, bool overflow) {
    Real impulse = 0;
    for (uint i = 0; i < points_in(c); i++) {
        impulse += *c->points[i].impulse;
    }
    UNROLL for (int side = 0; side < 2; side++) {
        Real inverse_mass = side ? *c->inv_mass_b.linear : *c->inv_mass_a.linear;
        Indices slots = {as_index(side ? *c->slot_b : *c->slot_a)}, loads = {as_index(impulse * inverse_mass)};
        for (uint bits = lane_bits(impulse * inverse_mass > 0); bits; bits &= bits - 1) {
            uint lane = lowest_bit(bits);
            global float *sum = &((global InverseMassRow *)solver->inverse_masses)[slots.lane[lane]].load.sum;
            if (overflow) {
                // A float sum would depend on the order. Split masses make this load an estimate of the sum.
                atomic_max((global uint *)sum, loads.lane[lane]);
            } else {
                *sum += as_float(loads.lane[lane]);
            }
        }
        Real other = side ? *c->inv_mass_a.linear : *c->inv_mass_b.linear;
        Indices ratios = {as_index(inverse_mass / lane_max(other, 1e-30f))};
        for (uint bits = lane_bits((impulse * other > 0) & (inverse_mass > 8 * other)); bits; bits &= bits - 1) {
            uint lane = lowest_bit(bits);
            atomic_max((global uint *)&solver->strains[solver->awake[slots.lane[lane]]].mass_ratio, ratios.lane[lane]);
        }
    }
}

// A joint opens by about as far as its impulse would move a body in a substep. `speed` and `spin` are the changes
// that the impulse makes to this body, and `arm` is the distance from its centre to the anchor.
INLINE void add_joint_strain(const Solver *solver, uint body, float speed, float spin, float arm,
                             const global Joint *joint) {
    const global JointSettings *settings = &joint->settings;
    float strain = (speed / max(solver->poses[body].reach, arm) + JOINT_BEND_WEIGHT * spin) * solver->substep;
    float other = solver->masses[joint->body_a + joint->body_b - body].inverse_mass;
    strain *=
        anticipation(solver->tick, speed / solver->substep, other > 0 ? solver->masses[body].inverse_mass / other : 0);
    // A lightly damped spring also needs short substeps, or the damping that keeps it stable would show.
    if (settings->spring_damping < 0.05f && settings->spring_hertz < 60) {
        float phase = 2 * M_PI_F * settings->spring_hertz * solver->tick->substep;
        atomic_max((global uint *)&solver->strains[body].spring_strain, as_uint(6 * phase * phase));
    }
    atomic_max((global uint *)&solver->strains[body].joint_strain, as_uint(strain * (1U << 2 * solver->level)));
}

// A body that stays loaded beyond what its island can explain is wedged: more stiffness would not reduce its strain. If
// its real strain grows as its level falls, a force was the cause after all.
INLINE bool update_wedged(BodyStrain *body, float strain, float duration) {
    float real_strain = strain / (1U << 2 * body->level);
    if (body->wedged_strain == 0) {
        body->timer = body->level && strain > body->max_load * body->compliance ? body->timer + duration : 0;
    } else {
        body->timer = real_strain < 0.5f * MAX_STRAIN ? body->timer + duration : 0;
    }
    if (body->timer >= WEDGED_TIME || (body->wedged_strain > 0 && real_strain > 3 * body->wedged_strain)) {
        body->wedged_strain = body->wedged_strain > 0 ? 0 : real_strain;
        body->timer = 0;
    }
    return body->wedged_strain > 0;
}

INLINE void measure_strain(const Solver *solver, uint slot) {
    global Tick *tick = solver->tick;
    uint body = solver->awake[slot];
    BodyStrain now = solver->strains[body];
    const global InverseMassRow *row = (const global InverseMassRow *)solver->inverse_masses + slot;
    // The part of the load that accelerates the body squeezes nothing, and the rest comes from two sides.
    float net = norm(ROW_LINEAR(solver->velocities[slot] - solver->unconstrained[slot]));
    float squeeze = max(0.5f * (row->load.sum - net), 0.0f) / solver->substep; // m/s2
    float thickness = solver->shapes[solver->masses[body].first_shape].core_radius;
    float per_acceleration = tick->substep * tick->substep / max(thickness, 0.002f * solver->poses[body].reach);
    float strain = max(squeeze * per_acceleration * anticipation(tick, squeeze, now.mass_ratio), now.joint_strain);
    float gravity = norm(LOAD3(tick->gravity));
    float weights = gravity > 0 ? min(squeeze / gravity, 4 * (now.weights + 1)) : 0;
    now.compliance = per_acceleration * solver->masses[body].inverse_mass;
    now.mass = row->of.linear > 0 ? 1 / row->of.linear : 0;
    if (update_wedged(&now, max(squeeze * per_acceleration, now.joint_strain), tick->duration)) {
        // Its level falls one step at a time.
        now.strain = min(now.strain, now.max_load * now.compliance) * (1 - tick->duration / WEDGED_TIME);
        now.weights = 0;
    } else {
        now.strain = max(strain, now.strain * (1 - tick->duration / STRAIN_MEMORY));
        now.weights += (weights - now.weights) * tick->duration / WEIGHTS_AVERAGING;
    }
    now.jammed_time = max(now.jammed_time - tick->duration, 0.0f);
    now.strain = now.jammed_time > 0 ? 0 : now.strain;
    now.foreseen_strain = now.spring_strain > MAX_STRAIN ? now.spring_strain : 0;
    now.joint_strain = now.spring_strain = now.mass_ratio = 0;
    // Written so that NaN is forgotten.
    solver->strains[body] = now.strain + now.weights < HUGE_LENGTH ? now : (BodyStrain){.level = now.level};
    if (is_strained(now) || now.foreseen_strain > 0) {
        tick->levels.any_strained = 1;
    }
}
