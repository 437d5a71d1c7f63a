// The header of one tick. The host fills it in and zeroes its counters, kernels count in it, and it comes back in the
// tick's one read.
#pragma once

#include "kernels/compute/shared.h"

#define MAX_COLOURS 24
#define COLOUR_ROUNDS 8
// Within a colour, constraints with like numbers of points go together, so that a block can skip the unused ones.
// Joints are a class of their own, and come last.
#define POINT_CLASSES 4
// Constraints are stored field by field in blocks: one lane group on a CPU, and enough to coalesce on a GPU.
#define BLOCK_WIDTH(lanes) ((lanes) == 1 ? 32U : (uint32_t)(lanes))
// How many lane groups of pairs a work-item of the narrow phase takes at a time.
#define PAIR_RUN(lanes) ((lanes) == 1 ? 1U : 64U / (lanes))
#define CONSTRAINT_WORDS(dimensions) ((dimensions) == 3 ? 67U : 28U)

// A damped spring, as the solver applies it in one substep.
typedef struct Softness {
    float bias_rate, mass_scale;
} Softness;

static inline Softness softness_of(float hertz, float damping_ratio, float substep) {
    float omega = 6.2831853F * hertz, damping = 2 * damping_ratio + substep * omega;
    float stiffness = substep * omega * damping;
    Softness softness = {hertz > 0 ? omega / damping : 0, stiffness / (1 + stiffness)};
    return softness;
}

typedef struct Span {
    uint32_t first, count;
} Span;

typedef struct Colour {
    uint32_t first, count; // its contacts
    uint32_t joint_count;
} Colour;

// Why a tick stopped. Every later kernel returns at once, and the host makes room. Nothing has changed before pairs are
// added, so that tick starts again. One that has no room to solve in goes on from there.
enum { HALT_NONE, HALT_FOR_PAIRS, HALT_FOR_CONSTRAINTS };

typedef struct Tick {
    uint32_t halt;

    // ---- From the host ----
    float duration, substep; // seconds
    float gravity[3];
    Softness contact, anchored_contact; // between dynamic bodies, and against a body that cannot yield
    Softness joint;
    uint32_t body_count;
    Span moving_leaves;
    uint32_t any_moved;    // some proxy has new bounds
    uint32_t query_all;    // static proxies changed, and they never search for themselves
    uint32_t review_pairs; // pairs of resting bodies may have come apart too
    uint32_t pair_end;     // no slot from here on has been used
    uint32_t free_count;   // slots before that which are free
    uint32_t pair_room;    // how many new pairs fit
    uint32_t constraint_room;
    uint32_t colour_limit;
    uint32_t bounces; // some shape has restitution
    uint32_t reports; // SHAPE_REPORTS if some shape wants events, and SHAPE_SENSOR if one is a sensor
    uint32_t has_loads;
    uint32_t joint_count, muted_count; // the second counts pairs of bodies that a joint keeps from colliding
    uint32_t had_spills;
    uint32_t padding[2];

    // ---- Kept from the last tick unless the graph changes ----
    uint32_t awake_count;
    Colour colours[MAX_COLOURS + 1]; // the one at the limit holds the constraints that spilled
    uint32_t more_padding[5];

    // ---- Raised and counted by kernels. Each group has a cache line, so that no kernel reads a line that it counts in
    uint32_t found_count;
    uint32_t found_padding[15];

    uint32_t pending_count; // constraints that want a colour
    uint32_t owner_words;
    uint32_t spill_count;
    uint32_t pending_padding[13];

    uint32_t bodies_to_list; // the body count if the awake list must be redone, else 0
    uint32_t graph_changed;
    uint32_t removed_count, moved_count;
    uint32_t any_drowsy, any_slept;
    uint32_t any_lost;
} Tick;

// The solver is a list of steps, each a stage and a colour. A GPU gets a launch for each large step, and
// runs small ones together in one work-group.
enum {
    STAGE_LOAD,
    STAGE_PREPARE,
    STAGE_ABSORB,
    STAGE_SOLVE,
    STAGE_ADVANCE,
    STAGE_RELAX,
    STAGE_KICK,
    STAGE_FINISH,
    STAGE_BOUNCE,
    STAGE_COUNT
};

typedef struct SolverStep {
    uint32_t stage, colour;
} SolverStep;

// On a CPU, workers divide each step into parts, and keep count of them. A tally has a cache line to itself.
#define PARTS_PER_WORKER 4

typedef struct Tally {
    uint32_t value, padding[15];
} Tally;
