// Measures how hard the solver's constraints squeeze each body, which decides the next tick's substep levels.
#pragma once

#include "kernels/physics/solver/constraint.cl"
#include "kernels/physics/solver/substep_levels.cl"

// Seconds. A strain is remembered, so that a swinging load finds its level still there.
#define STRAIN_MEMORY 0.5f
// The memory of a strain doubles in no less than this, in seconds, so that a brief impact costs only brief substeps.
#define STRAIN_RISE_TIME 0.03f
#define HEAP_RISE_TIME 0.1f
#define JOINTED_SQUEEZE_WEIGHT 0.25f // how much a squeeze counts for a body that has joints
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

// Raises one float of each chosen lane's BodyStrain to at least `value`. Only the overflow's lanes can share a body.
INLINE void raise_strain(const Solver *solver, uint word, Index body, Real value, Mask is_chosen, bool overflow) {
    Indices bodies = {body}, values = {as_index(value)};
    for (uint bits = lane_bits(is_chosen); bits; bits &= bits - 1) {
        uint lane = lowest_bit(bits);
        global uint *peak = (global uint *)(solver->strains + bodies.lane[lane]) + word;
        if (overflow) {
            atomic_max(peak, values.lane[lane]);
        } else {
            *peak = max(*peak, values.lane[lane]);
        }
    }
}

// `load` is an acceleration.
#define ANTICIPATION(Type, gravity, load, mass_ratio)                                                                  \
    ((load) > 2 * (gravity) ? clamp((mass_ratio) * (gravity) / (load), 1.0f, MAX_ANTICIPATION) : (Type)1)

INLINE Mask has_joints(const Solver *solver, Index slot) {
    return GATHER_FIELD(solver->strains, is_jointed, gather_index(solver->awake, slot)) != 0;
}

// A deep overlap with a kinematic body, or with one of like mass, comes from a misfit or a crush and not from weight.
// Stiffer contacts would only fire the bodies out, so its island's masses no longer count as a load.
INLINE void find_jams(const Solver *solver, const global Constraint *c, Real deepest) {
    Real inverse_a = *c->inv_mass_a.linear, inverse_b = *c->inv_mass_b.linear;
    Mask is_misfit = (inverse_a == 0) | ((inverse_a < 8 * inverse_b) & (inverse_b < 8 * inverse_a));
    Indices slots = {as_index(*c->slot_b)};
    // A load can press a body well into static ground, but CCD keeps its centre out.
    Real allowed = as_index(*c->slot_a) == 0 ? (Real)0.5f : (Real)JAMMED_OVERLAP;
    Mask is_jammed = (deepest > allowed * *c->min_width) & is_misfit;
    for (uint bits = lane_bits(is_jammed); bits; bits &= bits - 1) {
        uint body = solver->awake[slots.lane[lowest_bit(bits)]];
        atomic_max((global uint *)&solver->strains[body].jammed_time, as_uint(JAM_MEMORY));
    }
}

// Sums, for each body, the speed changes that its contacts' normal impulses would cause alone.
INLINE void add_contact_loads(const Solver *solver, const global Constraint *c, bool overflow) {
    Real impulse = normal_impulse_of(c);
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
        Mask is_outweighed = (impulse * other > 0) & (inverse_mass > 8 * other);
        if (any_lane(is_outweighed) && solver->tick->joint_count) {
            // A heap's drum or paddle is held up by its joint, and its weight is not to be expected.
            Real heap_time = as_real(GATHER_FIELD(solver->strains, heap_time, gather_index(solver->awake, slots.all)));
            Mask is_held = has_joints(solver, as_index(side ? *c->slot_a : *c->slot_b));
            is_outweighed &= !(is_held & (heap_time > 0));
        }
        if (any_lane(is_outweighed)) {
            raise_strain(solver, WORD_OF(BodyStrain, mass_ratio), gather_index(solver->awake, slots.all),
                         inverse_mass / other, is_outweighed, overflow);
        }
    }
}

// A body that stays loaded beyond what its island can explain is wedged: more stiffness would not reduce its strain. If
// its real strain grows as its level falls, a force was the cause after all.
INLINE bool update_wedged(global BodyStrain *body, float strain, float duration) {
    float real_strain = strain / (1U << 2 * body->level);
    bool is_changing = body->wedged_strain == 0 ? body->level && strain > body->max_load * body->compliance
                                                : real_strain < 0.5f * MAX_STRAIN;
    body->wedge_time = is_changing ? body->wedge_time + duration : 0;
    if (body->wedge_time >= WEDGED_TIME || (body->wedged_strain > 0 && real_strain > 3 * body->wedged_strain)) {
        body->wedged_strain = body->wedged_strain > 0 ? 0 : real_strain;
        body->wedge_time = 0;
    }
    return body->wedged_strain > 0;
}

// Slows a body whose least inertia is about to rise, so that its energy does not. 2D has only the first of each three.
INLINE void keep_spin_energy(const Solver *solver, uint slot, float3 before, float3 after) {
    float3 inverse = LOAD3(solver->masses[solver->awake[slot]].inverse_inertia);
    inverse = DIMENSIONS == 3 ? inverse : inverse.zzz;
    float3 scale = sqrt(max(before * inverse, 1.0f) / max(after * inverse, 1.0f));
    TwistRow velocity = solver->velocities[slot];
    float3 spin = ROW_ANGULAR(velocity) * scale.x;
    if (DIMENSIONS == 3) {
        const global SlotAttitude *attitude = solver->attitudes + slot;
        float4 axes = rotation_mul(inverse_rotation(LOAD4(attitude->spin_frame)), LOAD4(attitude->rotation));
        spin = inertia_mul(axes, scale, ROW_ANGULAR(velocity));
    }
    // Angular locks override a raised inertia.
    if (!solver->tick->has_locks || !ANGULAR_LOCKS(solver->loads[solver->awake[slot]].locks)) {
        solver->velocities[slot] = MAKE_ROW(ROW_LINEAR(velocity), spin);
    }
}

// Takes in what the body's joints have gathered, and clears that for the next tick. Returns their strain.
INLINE float review_joints(const Solver *solver, uint slot, global BodyStrain *body, float kept) {
    float duration = solver->tick->duration;
    JointStrain now = body->of_joints;
    float3 least = LOAD3(now.min_inertia), wanted = LOAD3(now.wanted_inertia);
    float3 hold = 6 * wanted > least ? (float3)INERTIA_HOLD : max(LOAD3(now.hold_times) - duration, 0.0f);
    if (any(wanted > least)) {
        keep_spin_energy(solver, slot, least, wanted > least ? 2 * wanted : least);
    }
    least = wanted > least ? 2 * wanted : hold > 0 ? least : least * kept;
    body->of_joints = (JointStrain){{least.x, least.y, least.z},
                                    {hold.x, hold.y, hold.z},
                                    .inverse_mass = solver->masses[solver->awake[slot]].inverse_mass};
    body->compliance = max(body->compliance, now.compliance);
    body->foreseen_strain = max(body->foreseen_strain, now.foreseen_strain > MAX_STRAIN ? now.foreseen_strain : 0);
    return now.strain;
}

// Returns the strain that the body's level should follow. Limbs and the bodies of a heap are knocked all the time, with
// no harm, so for them only a strain that lasts counts, unless a far heavier body may be the cause.
INLINE float update_lasting_strain(global BodyStrain *body, float strain, bool is_limb, float mass_ratio, float reach,
                                   float duration) {
    bool is_in_heap = body->heap_time > 0, waits = (is_limb || is_in_heap) && mass_ratio <= LIMB_MASS_RATIO;
    float least = waits && !is_in_heap ? 0.25f * MAX_STRAIN : MAX_STRAIN;
    float rise_time = waits && is_in_heap ? HEAP_RISE_TIME : STRAIN_RISE_TIME;
    float most = max(body->lasting_strain, least) * (1 + duration / rise_time);
    // A swing's period grows with the root of its size, so a jointed body of over a metre remembers for longer.
    float memory = STRAIN_MEMORY * (body->is_jointed && !is_in_heap ? sqrt(max(reach, 1.0f)) : 1);
    body->lasting_strain = max(min(strain, most), body->lasting_strain * (1 - duration / memory));
    return waits ? body->lasting_strain : max(strain, body->lasting_strain);
}

INLINE void measure_strain(const Solver *solver, uint slot) {
    global Tick *tick = solver->tick;
    uint index = solver->awake[slot];
    global BodyStrain *body = solver->strains + index;
    const global InverseMassRow *row = (const global InverseMassRow *)solver->inverse_masses + slot;
    // The part of the load that accelerates the body squeezes nothing, and the rest comes from two sides.
    float net = norm(ROW_LINEAR(solver->velocities[slot] - solver->unconstrained[slot]));
    float squeeze = max(0.5f * (row->load.sum - net), 0.0f) / solver->substep; // m/s2
    float thickness = solver->shapes[solver->masses[index].first_shape].core_radius;
    float per_acceleration = tick->substep * tick->substep / max(thickness, 0.002f * solver->poses[index].reach);
    float duration = tick->duration, gravity = norm(LOAD3(tick->gravity)), kept = 1 - duration / STRAIN_MEMORY;
    float weights = gravity > 0 ? min(squeeze / gravity, 4 * (body->borne_weights + 1)) : 0;
    float mass = row->of.linear > 0 ? 1 / row->of.linear : 0;
    float acceleration = max(max(4 * gravity, MAX_ISLAND_ACCELERATION), net / solver->substep);
    body->inertial_force = max(mass * acceleration, body->inertial_force * kept);
    body->applied_force =
        max(tick->has_loads ? norm(LOAD3(solver->loads[index].force)) : 0, body->applied_force * kept);
    body->compliance = max(per_acceleration * solver->masses[index].inverse_mass, body->compliance * kept);
    body->impact_time = max(body->impact_time - duration, 0.0f);
    if (body->impact_time == 0 || body->impact_leak == 0) {
        body->impact_leak = body->foreseen_strain = 0;
    }
    float mass_ratio = max(body->mass_ratio, body->of_joints.mass_ratio);
    bool is_limb = body->of_joints.is_limb > 0;
    float of_joints = tick->levels.ever_jointed ? review_joints(solver, slot, body, kept) : 0, strain = body->strain;
    // Joints hold a body in its place, so it is no block in a column, and a squeeze does not upset it.
    body->is_jointed = of_joints > 0;
    if (of_joints > 0) {
        weights = 0, per_acceleration *= JOINTED_SQUEEZE_WEIGHT;
    }
    float explained = body->max_load * body->compliance;
    if (update_wedged(body, max(squeeze * per_acceleration, of_joints), duration)) {
        // Its level falls one step at a time.
        strain = min(strain, explained) * (1 - duration / WEDGED_TIME);
        body->borne_weights = 0, body->lasting_strain = strain;
    } else {
        float expected = squeeze * per_acceleration * ANTICIPATION(float, gravity, squeeze, body->mass_ratio);
        strain = update_lasting_strain(body, max(expected, of_joints), is_limb, mass_ratio, solver->poses[index].reach,
                                       duration);
        body->borne_weights += (weights - body->borne_weights) * duration / WEIGHTS_AVERAGING;
    }
    body->jammed_time = max(body->jammed_time - duration, 0.0f);
    body->heap_time = max(body->heap_time - duration, 0.0f);

    body->strain = body->jammed_time > 0 ? min(strain, explained) : strain;
    body->mass_ratio = 0;
    // Written so that NaN is forgotten.
    if (!(strain + body->borne_weights + body->inertial_force < HUGE_LENGTH)) {
        *body = (BodyStrain){.level = body->level};
    }
    if (is_strained(body) || body->foreseen_strain > 0) {
        tick->levels.any_strained = 1;
    }
}
