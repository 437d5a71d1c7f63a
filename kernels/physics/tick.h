// One tick's header. The host fills it in and zeroes its counters, kernels update it, and it is read back once.
#pragma once

#include "kernels/compute/shared.h"

#define MAX_COLOURS 24
#define COLOUR_ROUNDS 8
// Within a graph colour, contacts are grouped by point count, so that a SIMD block can skip unused points. Joints are a
// class of their own, and come last.
#define POINT_CLASSES 4
// Constraints are structures of arrays, in blocks: one lane group on a CPU, and enough to coalesce loads on a GPU.
#define BLOCK_WIDTH(lanes) ((lanes) == 1 ? 32U : (uint32_t)(lanes))
// How many lane groups of pairs a work-item of the narrow phase takes at a time.
#define PAIR_RUN(lanes) ((lanes) == 1 ? 1U : 64U / (lanes))
#define CONSTRAINT_WORDS(dimensions) ((dimensions) == 3 ? 77U : 35U)
#define JOINT_CONSTRAINT_WORDS(dimensions) ((dimensions) == 3 ? 72U : 60U)

// The most places that this many joints take in the solver's table of them, where each colour starts a new block.
static inline uint32_t joint_room(uint32_t joint_count, uint32_t lanes) {
    uint32_t colours = joint_count <= MAX_COLOURS ? joint_count : MAX_COLOURS + 1;
    return (joint_count / BLOCK_WIDTH(lanes) + colours) * BLOCK_WIDTH(lanes);
}

// Bodies at one spot make a pair of every two. So of the pairs that a moving proxy finds with other moving ones in a
// tick, those past this many count as crowding, and too much of that refuses the tick before it is all found.
#define FREE_NEIGHBOURS 100

// The mid-phase's cells cannot be split more often than this, since the last hold one triangle each.
#define SPLIT_LEVELS 12

// The coefficients of a soft constraint for one substep, after Erin Catto.
typedef struct Softness {
    float bias_rate, mass_scale;
} Softness;

typedef struct Span {
    uint32_t first, count;
} Span;

// One colour of the constraint graph: a range of the constraint list, with contacts first and then joints.
typedef struct Colour {
    uint32_t first, count; // its contacts
    uint32_t joint_count;
} Colour;

// Why a tick halted. Every later kernel returns at once, and the host grows the buffers. HALT_FOR_PAIRS comes before
// any lasting change, so that tick restarts. HALT_FOR_CONSTRAINTS resumes at the solver, and HALT_FOR_CELLS at the
// mid-phase.
enum { HALT_NONE, HALT_FOR_PAIRS, HALT_FOR_CONSTRAINTS, HALT_FOR_CELLS };

// With less restitution than this, a row of four or more bodies moves on as one whether or not its pairs are reflected:
// inelastic collapse. So only STAGE_RESTITUTION bounces them.
#define MIN_REFLECTED 0.17f
enum { BOUNCES = 1, REFLECTS = 2 };

// Above this ratio of masses, an impact needs care: see solver/substep_levels.cl.
#define HEAVY_IMPACT_RATIO 4.0f

// At level n an island's substeps are 2^n times shorter than the world's.
#define SUBSTEP_LEVELS 7

typedef struct SubstepLevels {
    // From the host.
    uint32_t substeps;                        // in a tick, at level 0
    uint32_t reviews_strain;                  // strained islands may leave level 0 in this tick
    uint32_t has_additions;                   // bodies or joints are new in this tick
    uint32_t planned;                         // a bit for each level above 0 that a GPU has launches for
    uint32_t ever_jointed;                    // some body may have a raised inertia
    uint32_t ever_raised;                     // some body, perhaps asleep, may be above level 0
    float min_inverse_mass, max_inverse_mass; // of any dynamic body so far, or 0
    // Written by kernels.
    uint32_t needs_islands, any_strained, any_impact;
    uint32_t wanted, raised; // a bit for each level above 0 that some island needs, and that some island has
    uint32_t first_slot_inverted[SUBSTEP_LEVELS], last_slot[SUBSTEP_LEVELS]; // inverted, so that both start at 0
    uint32_t last_reflection[SUBSTEP_LEVELS];
} SubstepLevels;

typedef struct Tick {
    uint32_t halt;

    // ---- From the host ----
    float duration, substep; // seconds
    float gravity[3];
    Softness contact, static_contact; // between dynamic bodies, and against a static or kinematic one
    Softness joint;
    uint32_t body_count; // of those that are not static, with the null body
    Span moving_leaves;
    uint32_t any_moved;    // some proxy has a new fat AABB
    uint32_t query_all;    // many static proxies changed, and every moving proxy queries in their place
    uint32_t review_pairs; // pairs of sleeping bodies may have separated too
    uint32_t pair_end;     // no pair slot from here on has been used
    uint32_t free_count;   // free slots below pair_end
    uint32_t pair_room;    // how many new pairs fit
    uint32_t constraint_room;
    uint32_t colour_limit; // colours in use
    uint32_t bounces;      // BOUNCES if some shape has restitution, and REFLECTS if it has MIN_REFLECTED
    uint32_t reports;      // SHAPE_REPORTS if some shape wants events, and SHAPE_SENSOR if one is a sensor
    uint32_t has_loads;
    uint32_t joint_count, filtered_count; // the second counts the pairs of bodies that must not collide
    uint32_t had_overflow;
    uint32_t has_surfaces; // some shape has rolling resistance or a surface velocity
    uint32_t has_locks;    // some body has a locked axis

    // ---- Kept from the last tick unless the graph changes ----
    uint32_t awake_count;
    Colour colours[MAX_COLOURS + 1]; // the one at colour_limit holds the overflow: constraints without a colour
    uint32_t more_padding[5];

    // ---- Written by kernels. Each group has its own cache line, so no kernel reads a line that it also counts in ----
    uint32_t found_count;                // new pairs
    uint32_t stale_group_count;          // mesh groups that the mid-phase must refresh
    uint32_t crowding, crowded_proxy;    // see FREE_NEIGHBOURS; and one of the proxies that counted
    uint32_t split_counts[SPLIT_LEVELS]; // cells that the mid-phase has split, at each level

    uint32_t pending_count; // constraints that need a colour
    uint32_t owner_words;   // see solver/constraint_order.cl
    uint32_t overflow_count;
    uint32_t overflow_joint_count, placed_joint_count; // the overflow starts with its joints
    uint32_t pending_padding[11];

    uint32_t bodies_to_list; // the body count if the awake list must be rebuilt, else 0
    uint32_t graph_changed;
    uint32_t removed_count, moved_count; // pairs removed, and proxies refitted
    uint32_t any_can_sleep, any_slept;
    uint32_t any_lost;                               // a body went NaN or left the world
    uint32_t stale_simple_count, stale_costly_count; // see StaleWork
    uint32_t struck_count, outgrown_count;           // see ListedBody
    uint32_t levels_padding[5];

    SubstepLevels levels;
} Tick;

// The solver is Erin Catto's soft step, run for each substep level as a list of steps, each a stage and a colour. A GPU
// gets a launch for each large step, and runs small ones together in one work-group.
enum {
    STAGE_NONE,
    STAGE_LOAD,           // copy bodies into the solver's tables
    STAGE_PREPARE,        // build constraints and warm start them
    STAGE_APPLY_OVERFLOW, // add the overflow constraints' velocity changes to the bodies
    STAGE_REFLECT,        // bounce the bodies that will meet in this substep
    STAGE_REFLECT_AGAIN,
    STAGE_SOLVE, // soft, with position bias
    STAGE_INTEGRATE_POSITIONS,
    STAGE_RELAX, // rigid, without it
    STAGE_INTEGRATE_VELOCITIES,
    STAGE_LAST_RELAX, // also stores impulses for the next tick's warm start
    STAGE_MEASURE_STRAIN,
    STAGE_RESTITUTION,
    STAGE_LIST, // see level_list.cl
    STAGE_COUNT
};

#define IS_REFLECTION(stage) ((stage) == STAGE_REFLECT || (stage) == STAGE_REFLECT_AGAIN)

typedef struct SolverStep {
    uint32_t stage, colour; // the colour is NO_INDEX for a step over bodies
    uint32_t sweep;
} SolverStep;

// The steps of one level. After the first, which loads the bodies, they come in sweeps: a step for each colour, one for
// the overflow, and one over the bodies, which also applies the overflow's results.
typedef struct SolverPlan {
    uint32_t sweep_length, reflections, substeps, step_count;
} SolverPlan;

// The sweeps of reflections before each substep. Each carries a blow about two bodies further along a row.
#define MAX_REFLECTIONS 8U

static inline SolverPlan solver_plan(uint32_t colour_limit, uint32_t substeps, uint32_t bounces) {
    uint32_t reflections = bounces & REFLECTS ? MAX_REFLECTIONS : 0;
    uint32_t sweeps = 1 + (reflections + 2) * substeps + (bounces != 0);
    SolverPlan plan = {colour_limit + 2, reflections, substeps, 1 + (colour_limit + 2) * sweeps};
    return plan;
}

static inline SolverStep solver_step(SolverPlan plan, uint32_t index) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): it supposes that the count of colours could wrap
    uint32_t sweep = (index - 1) / plan.sweep_length, colour = (index - 1) % plan.sweep_length;
    uint32_t sweeps_per_substep = plan.reflections ? MAX_REFLECTIONS + 2 : 2;
    uint32_t substep = (sweep - 1) / sweeps_per_substep, part = (sweep - 1) % sweeps_per_substep;
    uint32_t on_colours = STAGE_LAST_RELAX, on_bodies = STAGE_APPLY_OVERFLOW;
    if (sweep == 0 || substep == plan.substeps) {
        on_colours = sweep == 0 ? STAGE_PREPARE : STAGE_RESTITUTION;
    } else if (part < plan.reflections) {
        on_colours = part ? STAGE_REFLECT_AGAIN : STAGE_REFLECT, on_bodies = STAGE_NONE;
    } else if (part == plan.reflections) {
        on_colours = STAGE_SOLVE, on_bodies = STAGE_INTEGRATE_POSITIONS;
    } else if (substep + 1 < plan.substeps) {
        on_colours = STAGE_RELAX, on_bodies = STAGE_INTEGRATE_VELOCITIES;
    } else {
        on_bodies = STAGE_MEASURE_STRAIN;
    }
    SolverStep over_colour = {on_colours, colour, sweep},
               over_bodies = {index ? on_bodies : STAGE_LOAD, NO_INDEX, sweep};
    return index && colour + 1 < plan.sweep_length ? over_colour : over_bodies;
}

// On a CPU, workers divide each step into parts, and track them in counters that have a cache line each.
#define PARTS_PER_WORKER 4

#define LEVEL_TABLE_WORDS 544 // see LevelLists

typedef struct WorkCounter {
    uint32_t value, padding[15];
} WorkCounter;
