// The solver's working memory, which lasts for one tick.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/joint/joint.h"
#include "kernels/physics/tick.h"

#define NODE_WORDS ((uint)(sizeof(BodyNode) / sizeof(uint)))

// One field of a whole block. A constraint's pointer is offset into its block, so `*cell` is its own value.
#define CELLS (BLOCK_WIDTH(LANES) / LANES)
typedef Real Cell[CELLS];

typedef struct ConstraintPoint {
    Cell lever[SPIN_AXES]; // the moment of the normal about b's centre
    Cell mass, impulse;
    Cell separation, first_separation;
} ConstraintPoint;

typedef struct Constraint {
    Cell slot_a, slot_b;
    Cell point_count; // the most in the lane group
    Cell normal[DIMENSIONS], offset[DIMENSIONS];
    Cell mobility_a[1 + INERTIA_TERMS], mobility_b[1 + INERTIA_TERMS];
    Cell friction, friction_mass;
#if DIMENSIONS == 3
    Cell friction_arm[3], twist_mass, twist_radius, friction_impulse[4];
#else
    Cell friction_lever, friction_impulse[1];
#endif
    ConstraintPoint points[SOLVED_POINTS];
    // Last, because ordinary sweeps never load them.
    Cell approach[SOLVED_POINTS];
    Cell total_impulse;
} Constraint;

typedef char ConstraintSizeMatchesHost[sizeof(Constraint) == CONSTRAINT_WORDS(DIMENSIONS) * sizeof(Cell) ? 1 : -1];

// Which of several that work on a step this is: a work-item on a GPU, and a worker's part on a CPU.
typedef struct Share {
    uint index, count;
} Share;

// The tables from the velocities to the spills are indexed by awake slot.
typedef struct Solver {
    const global Tick *tick;
    const global Pair *pairs;
    const global Pose *built_at;
    global StoredManifold *manifolds;
    const global BodyNode *graph;
    const global Pose *poses;
    const global Motion *motions;
    const global Mass *masses;
    const global uint *awake, *constraint_pairs;
    global Constraint *constraints;
    global Row *velocities;
    global Row *unconstrained; // the velocities before this substep's constraints
    global Row *kicks;         // what gravity adds in a substep
    global Row *displacements; // since the tick began
    global float8 *mobilities;
    global FixedRow *spills; // changes in velocity from constraints without a colour
    const global Load *loads;
    global Joint *joints;
    global Impact *impacts;
    Share share;
    // All that is awake, or one batch of it.
    Span slots;
    const global Colour *colours;
    bool is_cached;
} Solver;

// Neighbouring work-items take neighbouring items, so that their loads coalesce. A core takes a run of them.
#if ON_CPU
#define SHARE_START(share, total, ahead) (((share).index + (ahead)) * (ulong)(total) / (share).count)
#define FOR_SHARE(item, solver, total)                                                                                 \
    for (uint item = SHARE_START((solver)->share, total, 0), item##_end = SHARE_START((solver)->share, total, 1);      \
         item < item##_end; item++)
#else
#define FOR_SHARE(item, solver, total)                                                                                 \
    for (uint item = (solver)->share.index, item##_end = (total); item < item##_end; item += (solver)->share.count)
#endif

INLINE bool is_spill(const Solver *solver, uint colour) {
    return colour == solver->tick->colour_limit;
}

INLINE Colour colour_span(const Solver *solver, uint colour) {
    Colour span = solver->colours[colour];
    span.count = is_spill(solver, colour) ? solver->tick->spill_count : span.count;
    return span;
}

INLINE global Constraint *constraint_at(const Solver *solver, Colour span, uint group) {
    uint index = span.first / LANES + group;
    return (global Constraint *)((global Real *)(solver->constraints + index / CELLS) + index % CELLS);
}

// Idle lanes get the null pair, and so do joints.
INLINE Index pairs_at(const Solver *solver, uint colour, uint group) {
    Colour span = colour_span(solver, colour);
    bool spilled = is_spill(solver, colour);
    Index place = group * LANES + LANE_NUMBERS;
    Index slot = place < span.count ? ((const global Index *)(solver->constraint_pairs + span.first))[group] : (Index)0;
    if (spilled && solver->tick->joint_count) {
        slot = gather_index(&solver->pairs->joint, slot * (uint)(sizeof(Pair) / sizeof(uint))) == 0 ? slot : (Index)0;
    }
    return slot;
}

// Starts to load the rows of the pairs in a later group. They lie all over their tables, where a CPU cannot guess them.
INLINE void fetch_pairs(const Solver *solver, Colour span, uint group, bool impulses_only) {
    fetch_early(solver->constraint_pairs + span.first + (group + 8) * LANES);
    for (uint lane = 0; ON_CPU && group * LANES < span.count && lane < LANES; lane++) {
        uint slot = solver->constraint_pairs[span.first + group * LANES + lane];
        if (impulses_only) {
            fetch_early(solver->manifolds[slot].impulses);
        } else {
            fetch_early(solver->pairs + slot);
            fetch_early(solver->built_at + slot);
            fetch_manifold(solver->manifolds + slot);
        }
    }
}

INLINE void fetch_constraint(const global Constraint *c, uint point_count) {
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
    LOAD_CELLS(value.at, cells)
    return value;
}

INLINE Angular load_angular(const global Cell *cells) {
    Angular value;
    LOAD_CELLS(value.at, cells)
    return value;
}

INLINE Mobility load_mobility(const global Cell *cells) {
    Mobility value = {.linear = *cells[0]};
    LOAD_CELLS(value.angular, cells + 1)
    return value;
}

// The two bodies of a constraint, while a sweep works on it.
typedef struct Bodies {
    Twist a, b;
    Mobility mobility_a, mobility_b;
    Linear offset;
} Bodies;

INLINE Bodies load_bodies(const Solver *solver, const global Constraint *c) {
    return (Bodies){gather_twists(solver->velocities, as_index(*c->slot_a)),
                    gather_twists(solver->velocities, as_index(*c->slot_b)), load_mobility(c->mobility_a),
                    load_mobility(c->mobility_b), load_linear(c->offset)};
}

// The impulse acts on b, with the given moment about its centre, and oppositely on a.
INLINE void apply_impulse(Bodies *bodies, Linear impulse, Angular about_b) {
    Angular about_a = angular_add(about_b, moment(bodies->offset, impulse), 1.0f);
    bodies->a.linear = linear_add(bodies->a.linear, impulse, -bodies->mobility_a.linear);
    bodies->a.angular = angular_add(bodies->a.angular, respond(bodies->mobility_a, about_a), -1.0f);
    bodies->b.linear = linear_add(bodies->b.linear, impulse, bodies->mobility_b.linear);
    bodies->b.angular = angular_add(bodies->b.angular, respond(bodies->mobility_b, about_b), 1.0f);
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

// A body with n spilled constraints lends each 1/n of its mass, so that all can be solved at once.
INLINE Real spilled_parts(const Solver *solver, Index body) {
    return most(to_real(gather_index(&solver->graph->spill_count, body * NODE_WORDS)), 1.0f);
}

// Sums of integers do not depend on their order. This gives steps of a micrometre a second, up to 2 km/s.
#define FIXED_ONE 1048576.0f

INLINE FixedRow fixed_row(Row scaled) {
    return convert_fixed_row(clamp(rint(scaled), -2e9f, 2e9f));
}

// Only a body with several spilled constraints needs atomics.
INLINE void add_spill(const Solver *solver, uint slot, FixedRow change, bool is_shared) {
    if (!is_shared) {
        solver->spills[slot] = change;
        return;
    }
    union {
        FixedRow all;
        int words[sizeof(FixedRow) / sizeof(int)];
    } row = {change};
    UNROLL for (int i = 0; i < DIMENSIONS + SPIN_AXES; i++) {
        int word = i < DIMENSIONS ? i : i + DIMENSIONS - 2; // a row of eight has a gap after the third
        atomic_add((global int *)(solver->spills + slot) + word, row.words[word]);
    }
}

// A spilled constraint worked on its own share of each body's mass, so a body changes by that share of the result.
OUTLINE void spill_twists(const Solver *solver, Index slot, const Twist *after) {
    Real parts = spilled_parts(solver, gather_index(solver->awake, slot)), scale = FIXED_ONE / parts;
    Twist before = gather_twists(solver->velocities, slot);
    Row changes[LANES];
    rows_of_twists((Twist){linear_scale(linear_add(after->linear, before.linear, -1.0f), scale),
                           angular_add((Angular){{0}}, angular_add(after->angular, before.angular, -1.0f), scale)},
                   changes);
    Indices slots = {slot};
    uint shared = lane_bits(parts > 1);
    FixedRow sum = 0;
    // Neighbouring lanes mostly share a hub, and add to it once.
    FOR_EACH_LANE (lane) {
        sum += fixed_row(changes[lane]);
        if (lane + 1 == LANES || slots.lane[lane + 1] != slots.lane[lane]) {
            if (slots.lane[lane]) {
                add_spill(solver, slots.lane[lane], sum, shared >> lane & 1);
            }
            sum = 0;
        }
    }
}

INLINE void store_bodies(const Solver *solver, const global Constraint *c, const Bodies *bodies, bool spilled) {
    Index slot_a = bodies->mobility_a.linear > 0 ? as_index(*c->slot_a) : (Index)0, slot_b = as_index(*c->slot_b);
    if (spilled) {
        Twist a = bodies->a, b = bodies->b;
        spill_twists(solver, slot_a, &a);
        spill_twists(solver, slot_b, &b);
    } else {
        scatter_twists(solver->velocities, slot_a, bodies->a);
        scatter_twists(solver->velocities, slot_b, bodies->b);
    }
}
