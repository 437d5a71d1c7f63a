// The solver's working memory for one tick, and the loads and stores that its stages share.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/joint/joint.h"
#include "kernels/physics/tick.h"

// One field of a whole block of constraints. A constraint's pointer is offset into its block, so `*cell` is its value.
#define CELLS (BLOCK_WIDTH(LANES) / LANES)
typedef Real Cell[CELLS];

typedef struct ConstraintPoint {
    Cell lever[SPIN_AXES];             // arm x normal, about b's centre
    Cell mass, impulse;                // effective mass, and accumulated impulse
    Cell separation, first_separation; // now, and at the start of the tick
} ConstraintPoint;

typedef struct InverseMassCells {
    Cell linear, angular[INERTIA_TERMS];
} InverseMassCells;

// The contact constraints of one lane group.
typedef struct Constraint {
    Cell slot_a, slot_b;
    Cell point_count; // the most in the lane group; 0 if none of it is in the level being solved
    Cell normal[DIMENSIONS], offset[DIMENSIONS]; // the offset runs from a's centre to b's, where they touch
    InverseMassCells inv_mass_a, inv_mass_b;
    Cell friction, friction_mass;
#if DIMENSIONS == 3
    Cell friction_arm[3], twist_mass, twist_radius, friction_impulse[4];
#else
    Cell friction_lever, friction_impulse[1];
#endif
    ConstraintPoint points[SOLVED_POINTS];
    // For restitution and events. They come last because most passes never load them.
    Cell approach[SOLVED_POINTS];
    Cell total_impulse;
    Cell restitution;      // negated once the pair has been reflected in this tick
    Cell bounce_threshold; // slower impacts do not bounce
    Cell min_width;        // twice the smaller bounding radius
    // For conveyors and rolling resistance, if the world has either.
    Cell surface_velocity[DIMENSIONS]; // b's, relative to a's
    Cell rolling_arm, rolling_impulse[SPIN_AXES];
} Constraint;

typedef char ConstraintSizeMatchesHost[sizeof(Constraint) == CONSTRAINT_WORDS(DIMENSIONS) * sizeof(Cell) ? 1 : -1];

// Which share of a step to do: a work-item's on a GPU, and a worker's part on a CPU.
typedef struct Share {
    uint index, count;
} Share;

// The tables from `velocities` to `overflow_deltas` are indexed by awake slot.
typedef struct Solver {
    global Tick *tick;
    const global Pair *pairs;
    const global Pose *built_at;
    global StoredManifold *manifolds;
    const global BodyNode *graph;
    const global Pose *poses;
    const global Motion *motions;
    const global Mass *masses;
    const global uint *awake, *constraint_pairs;
    global Constraint *constraints;
    global TwistRow *velocities;
    global TwistRow *unconstrained;   // the velocities before this substep's constraints
    global TwistRow *external_deltas; // what gravity and loads add in a substep
    global TwistRow *displacements;   // since the tick began
    global float8 *inverse_masses;
    global FixedTwistRow *overflow_deltas; // summed from the constraints without a colour
    const global Load *loads;
    global Joint *joints;
    global Impact *impacts;
    const global Shape *shapes;
    global BodyStrain *strains; // by body
    global SlotAttitude *attitudes;
    global struct JointConstraint *joint_constraints;
    const global RestRow *rests; // by body
    Share share;
    // The bodies and constraints to solve: all that are awake, or one batch.
    Span slots;
    const global Colour *colours;
    bool is_cached; // a batch's constraints stay in cache, and need no prefetch
    // Only the islands at this substep level are solved.
    uint level;
    float substep;
    global uint *last_reflection; // the last sweep that reflected a contact
    uint first_joint_group;       // where a batch's arena starts in `joint_constraints`
} Solver;

// Impulses are kept between ticks as if for a substep of level 0. This is a power of two, so scaling by it is exact.
INLINE float substeps_per_stored_impulse(const Solver *solver) {
    return 1U << solver->level;
}

INLINE SolverPlan plan_for_level(const global Tick *tick, uint level) {
    return solver_plan(tick->colour_limit, tick->levels.substeps << level, tick->bounces);
}

// Narrows the solver to a level's slots. Returns false if it has none there.
INLINE bool enter_level(Solver *solver, uint level) {
    const global SubstepLevels *levels = &solver->tick->levels;
    uint first = solver->slots.first, end = first + solver->slots.count;
    if (level) {
        first = max(first, ~levels->first_slot_inverted[level]), end = min(end, levels->last_slot[level] + 1);
    }
    solver->slots = (Span){first, sub_sat(end, first)};
    solver->last_reflection = &solver->tick->levels.last_reflection[level];
    solver->level = level, solver->substep = solver->tick->substep / (1U << level);
    return solver->slots.count > 0;
}

INLINE bool is_in_level(const Solver *solver, uint body) {
    return !solver->tick->levels.raised || solver->strains[body].level == solver->level;
}

INLINE Mask lanes_in_level(const Solver *solver, Index body) {
    return GATHER_FIELD(solver->strains, level, body) == solver->level;
}

INLINE Mask lanes_recovering(const Solver *solver, Index body) {
    return as_real(GATHER_FIELD(solver->strains, recovery_time, body)) > 0;
}

// On a GPU neighbouring work-items take neighbouring items, so that loads coalesce. A CPU core takes a contiguous run.
#if ON_CPU
#define SHARE_START(share, total, ahead) (((share).index + (ahead)) * (ulong)(total) / (share).count)
#define FOR_SHARE(item, solver, total)                                                                                 \
    for (uint item = SHARE_START((solver)->share, total, 0), item##_end = SHARE_START((solver)->share, total, 1);      \
         item < item##_end; item++)
#else
#define FOR_SHARE(item, solver, total)                                                                                 \
    for (uint item = (solver)->share.index, item##_end = (total); item < item##_end; item += (solver)->share.count)
#endif

INLINE bool is_overflow(const Solver *solver, uint colour) {
    return colour == solver->tick->colour_limit;
}

INLINE Colour colour_span(const Solver *solver, uint colour) {
    Colour span = solver->colours[colour];
    span.count = is_overflow(solver, colour) ? solver->tick->overflow_count : span.count;
    return span;
}

INLINE global Constraint *constraint_at(const Solver *solver, Colour span, uint group) {
    uint index = span.first / LANES + group;
    return (global Constraint *)((global Real *)(solver->constraints + index / CELLS) + index % CELLS);
}

// Idle lanes get the null pair, and so do joints and the pairs of other levels.
INLINE Index pairs_at(const Solver *solver, uint colour, uint group) {
    Colour span = colour_span(solver, colour);
    bool overflow = is_overflow(solver, colour);
    Index place = group * LANES + LANE_NUMBERS;
    Index slot = place < span.count ? ((const global Index *)(solver->constraint_pairs + span.first))[group] : (Index)0;
    if (overflow && solver->tick->joint_count) {
        slot = GATHER_FIELD(solver->pairs, joint, slot) == 0 ? slot : (Index)0;
    }
    if (solver->tick->levels.raised) {
        slot = lanes_in_level(solver, GATHER_FIELD(solver->pairs, body_b, slot)) ? slot : (Index)0;
    }
    return slot;
}

// Prefetches the pairs of a later group. They are scattered, so a CPU's own prefetcher cannot predict them.
INLINE void prefetch_pairs(const Solver *solver, Colour span, uint group, bool impulses_only) {
    fetch_early(solver->constraint_pairs + span.first + (group + 8) * LANES);
    for (uint lane = 0; ON_CPU && group * LANES < span.count && lane < LANES; lane++) {
        uint slot = solver->constraint_pairs[span.first + group * LANES + lane];
        if (impulses_only) {
            fetch_early(solver->manifolds[slot].impulses);
        } else {
            fetch_early(solver->pairs + slot);
            fetch_early(solver->built_at + slot);
            prefetch_manifold(solver->manifolds + slot);
        }
    }
}

INLINE void prefetch_constraint(const global Constraint *c, uint point_count) {
    fetch_range(c, (uint)((const global char *)(c->points + 1) - (const global char *)c));
    for (uint i = 1; i < point_count; i++) {
        fetch_range(c->points + i, sizeof(ConstraintPoint) + sizeof(Cell));
    }
}

INLINE uint points_in(const global Constraint *c) {
    return *(const global uint *)c->point_count;
}

#define LOAD_CELLS(values, cells)                                                                                      \
    UNROLL for (uint cell = 0; cell < sizeof(values) / sizeof(Real); cell++) {                                         \
        (values)[cell] = *(cells)[cell];                                                                               \
    }
#define STORE_CELLS(cells, values)                                                                                     \
    UNROLL for (uint cell = 0; cell < sizeof(values) / sizeof(Real); cell++) {                                         \
        *(cells)[cell] = (values)[cell];                                                                               \
    }

INLINE Linear load_linear(const global Cell *cells) {
    Linear value;
    LOAD_CELLS(value.axis, cells)
    return value;
}

INLINE Angular load_angular(const global Cell *cells) {
    Angular value;
    LOAD_CELLS(value.axis, cells)
    return value;
}

INLINE InverseMass load_inverse_mass(const global InverseMassCells *cells) {
    InverseMass value = {.linear = *cells->linear};
    LOAD_CELLS(value.angular, cells->angular)
    return value;
}

// The two bodies of a contact constraint, while a pass works on it.
typedef struct Bodies {
    Twist a, b;
    InverseMass inv_mass_a, inv_mass_b;
    Linear offset;
    bool has_locks; // some lane has a linear lock; if not, the next two are unused
    Index locks_a, locks_b;
} Bodies;

INLINE Index locks_in_slot(const Solver *solver, Index slot) {
    return GATHER_FIELD(solver->loads, locks, gather_index(solver->awake, slot));
}

INLINE void load_locks(const Solver *solver, const global Constraint *c, Bodies *bodies) {
    if (solver->tick->has_locks) {
        bodies->locks_a = locks_in_slot(solver, as_index(*c->slot_a));
        bodies->locks_b = locks_in_slot(solver, as_index(*c->slot_b));
        bodies->has_locks = any_lane(LINEAR_LOCKS(bodies->locks_a | bodies->locks_b) != 0);
    }
}

INLINE Linear free_part(Linear v, Index locks) {
    FOR_AXES (i) {
        v.axis[i] = (locks & (1U << i)) != 0 ? (Real)0 : v.axis[i];
    }
    return v;
}

INLINE Bodies load_bodies(const Solver *solver, const global Constraint *c) {
    Bodies bodies = {gather_twists(solver->velocities, as_index(*c->slot_a)),
                     gather_twists(solver->velocities, as_index(*c->slot_b)), load_inverse_mass(&c->inv_mass_a),
                     load_inverse_mass(&c->inv_mass_b), .offset = load_linear(c->offset)};
    load_locks(solver, c, &bodies);
    return bodies;
}

// The impulse acts on b, with the given moment about its centre, and oppositely on a.
INLINE void apply_impulse(Bodies *bodies, Linear impulse, Angular about_b) {
    Angular about_a = angular_add(about_b, moment(bodies->offset, impulse), 1.0f);
    Linear on_a = impulse, on_b = impulse;
    if (bodies->has_locks) {
        on_a = free_part(impulse, bodies->locks_a), on_b = free_part(impulse, bodies->locks_b);
    }
    bodies->a.linear = linear_add(bodies->a.linear, on_a, -bodies->inv_mass_a.linear);
    bodies->a.angular = angular_sub(bodies->a.angular, inv_inertia_mul(bodies->inv_mass_a, about_a));
    bodies->b.linear = linear_add(bodies->b.linear, on_b, bodies->inv_mass_b.linear);
    bodies->b.angular = angular_add(bodies->b.angular, inv_inertia_mul(bodies->inv_mass_b, about_b), 1.0f);
}

// The speed along `second` that a unit impulse along `first` gives to the two centres, away from each other. `cosine`
// is the dot product of the two.
INLINE Real linear_coupling(const Bodies *bodies, Linear first, Linear second, Real cosine) {
    Real coupling = (bodies->inv_mass_a.linear + bodies->inv_mass_b.linear) * cosine;
    if (!bodies->has_locks) {
        return coupling;
    }
    Real locked = bodies->inv_mass_a.linear * linear_dot(free_part(first, bodies->locks_a), second) +
                  bodies->inv_mass_b.linear * linear_dot(free_part(first, bodies->locks_b), second);
    return LINEAR_LOCKS(bodies->locks_a | bodies->locks_b) != 0 ? locked : coupling;
}

// Locks can leave a body almost unable to move along a direction, and a push would then fire it sideways. It counts
// as immovable within about half a degree.
INLINE Mask can_yield(InverseMass inverse, Index locks, Linear arm, Linear direction) {
    Angular lever = moment(arm, direction);
    return inverse.linear * linear_dot(free_part(direction, locks), direction) +
               angular_dot(lever, inv_inertia_mul(inverse, lever)) >
           1e-4f * inverse.linear;
}

// An element of J M^-1 J^T: the speed along `second` from a unit impulse along `first`, both at `arm` from b's centre.
INLINE Real coupling(const Bodies *bodies, Linear arm, Linear first, Linear second) {
    Linear arm_a = linear_add(arm, bodies->offset, 1.0f);
    Real sum = linear_coupling(bodies, first, second, linear_dot(first, second)) +
               angular_dot(moment(arm_a, second), inv_inertia_mul(bodies->inv_mass_a, moment(arm_a, first))) +
               angular_dot(moment(arm, second), inv_inertia_mul(bodies->inv_mass_b, moment(arm, first)));
    if (bodies->has_locks) {
        Mask yields = can_yield(bodies->inv_mass_a, bodies->locks_a, arm_a, first) |
                      can_yield(bodies->inv_mass_b, bodies->locks_b, arm, first);
        sum = yields ? sum : (Real)0;
    }
    return sum;
}

INLINE Real inverse_or_zero(Real value) {
    return value > 0 ? 1.0f / value : (Real)0;
}

// Mass splitting, after Tonge et al.: each of a body's n overflow constraints sees 1/n of its mass, so that all can be
// solved at once, as a Jacobi iteration.
INLINE Real mass_splits(const Solver *solver, Index body) {
    return lane_max(to_real(GATHER_FIELD(solver->graph, overflow_count, body)), 1.0f);
}

INLINE InverseMass solver_inverse_mass(const Solver *solver, Index slot, Real splits) {
    Fields row = gather(solver->inverse_masses, slot);
    UNROLL for (int i = 0; i <= INERTIA_TERMS; i++) {
        row.words[i] *= splits;
    }
    return inverse_mass_in(row);
}

// Fixed point makes a sum independent of its order. This gives steps of a micrometre a second, up to 2 km/s.
#define FIXED_ONE 1048576.0f

// Only a body with several overflow constraints needs atomics.
INLINE void add_overflow(const Solver *solver, uint slot, FixedTwistRow change, bool is_shared) {
    if (!is_shared) {
        solver->overflow_deltas[slot] = change;
        return;
    }
    union {
        FixedTwistRow all;
        int words[sizeof(FixedTwistRow) / sizeof(int)];
    } row = {change};
    UNROLL for (int i = 0; i < DIMENSIONS + SPIN_AXES; i++) {
        int word = i < DIMENSIONS ? i : i + DIMENSIONS - 2; // a 3D row has padding after the linear part
        atomic_add((global int *)(solver->overflow_deltas + slot) + word, row.words[word]);
    }
}

// An overflow constraint saw 1/n of a body's mass, so the body gets 1/n of the change in velocity.
CPU_OUTLINE void store_overflow(const Solver *solver, Index slot, const Twist *after) {
    Real splits = mass_splits(solver, gather_index(solver->awake, slot)), scale = FIXED_ONE / splits;
    Twist before = gather_twists(solver->velocities, slot);
    TwistRow changes[LANES];
    rows_of_twists((Twist){linear_scale(linear_sub(after->linear, before.linear), scale),
                           angular_add((Angular){{0}}, angular_sub(after->angular, before.angular), scale)},
                   changes);
    Indices slots = {slot};
    uint shared = lane_bits(splits > 1);
    FixedTwistRow sum = 0;
    // Neighbouring lanes often share a body, so their changes are summed before the atomics.
    FOR_EACH_LANE (lane) {
        sum += ROW_WIDE(convert_int)(clamp(rint(changes[lane]), -2e9f, 2e9f));
        if (lane + 1 == LANES || slots.lane[lane + 1] != slots.lane[lane]) {
            if (slots.lane[lane]) {
                add_overflow(solver, slots.lane[lane], sum, shared >> lane & 1);
            }
            sum = 0;
        }
    }
}

INLINE void store_velocity(const Solver *solver, Index slot, Twist velocity, bool overflow) {
    if (overflow) {
        Twist copy = velocity; // so that only this branch needs it in memory
        store_overflow(solver, slot, &copy);
    } else {
        scatter_twists(solver->velocities, slot, velocity);
    }
}

INLINE void store_bodies(const Solver *solver, const global Constraint *c, const Bodies *bodies, bool overflow) {
    store_velocity(solver, bodies->inv_mass_a.linear > 0 ? as_index(*c->slot_a) : (Index)0, bodies->a, overflow);
    store_velocity(solver, as_index(*c->slot_b), bodies->b, overflow);
}

// The sum of a manifold's accumulated normal impulses.
INLINE Real normal_impulse_of(const global Constraint *c) {
    Real sum = 0;
    for (uint i = 0; i < points_in(c); i++) {
        sum += *c->points[i].impulse;
    }
    return sum;
}
