// Plans and launches the steps of the soft step solver. The stages are listed in kernels/physics/tick.h.
#include "physics/physics_internal.h"

// A GPU runs a step in one work-group, of 256, if it is expected to have up to this many lane groups, and cannot have
// more than the second. That saves a launch, which would cost about as much as the step.
enum { SMALL_STEP_GROUPS = 2048, MAX_SMALL_STEP_GROUPS = 8192 };
// However wrong a guess is, a step's own launch has a work-item for this many of the constraints that it can have.
enum { MAX_ITEMS_EACH = 8 };
// The constraints and bodies in a whole sweep that are worth one more core.
enum { ITEMS_PER_WORKER = 2048 };

// The most constraints that a colour can have in this tick, however few it had in the last: a body has one at most.
// Contacts seldom wake many bodies at once, so those that sleep count for an eighth.
static uint32_t colour_bound(const Physics *physics) {
    return MAX(awake_guess(physics), physics->next.body_count / 8);
}

static uint32_t constraint_guess(const Physics *physics, uint32_t colour) {
    bool is_overflow = colour == physics->next.colour_limit;
    uint32_t count = is_overflow ? physics->last.overflow_count : physics->last.colours[colour].count;
    return count + count / 16 + physics->added_count / 2;
}

#define SOLVER_BUFFERS(physics)                                                                                        \
    &(physics)->other.tick, &(physics)->pair.pairs, &(physics)->pair.built_at, &(physics)->pair.manifolds,             \
        &(physics)->body.graph, &(physics)->body.poses, &(physics)->body.motions, &(physics)->masses.buffer,           \
        &(physics)->body.awake, &(physics)->pair.constraint_pairs, &(physics)->pair.constraints,                       \
        &(physics)->body.velocities, &(physics)->body.unconstrained, &(physics)->body.external_deltas,                 \
        &(physics)->body.displacements, &(physics)->body.inverse_masses, &(physics)->body.overflow_deltas,             \
        &(physics)->body.loads, &(physics)->other.joints, &(physics)->pair.impacts, &(physics)->shapes.buffer,         \
        &(physics)->body.strains, &(physics)->body.attitudes, &(physics)->pair.joint_constraints,                      \
        &(physics)->body.rests

static uint32_t joint_guess(const Physics *physics, uint32_t colour) {
    bool is_overflow = colour == physics->next.colour_limit;
    uint32_t count = is_overflow ? physics->last.overflow_count : physics->last.colours[colour].joint_count;
    return physics->next.joint_count ? MIN(count + physics->added_count, physics->next.joint_count) : 0;
}

// In lane groups of contacts. One of joints costs about two.
static uint32_t work_guess(const Physics *physics, uint32_t colour) {
    return colour == NO_INDEX ? lane_groups(physics, awake_guess(physics))
                              : lane_groups(physics, constraint_guess(physics, colour)) +
                                    2 * lane_groups(physics, joint_guess(physics, colour));
}

static void solve_on_cpu(Physics *physics) {
    uint32_t work = work_guess(physics, NO_INDEX), cores = MAX(device_info(physics->device)->compute_units, 1);
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        work += work_guess(physics, colour);
    }
    Buffer *work_counters = &physics->other.work_counters;
    size_t counters_size = (1 + cores * PARTS_PER_WORKER) * sizeof(WorkCounter);
    size_t lists_size = LEVEL_TABLE_WORDS * sizeof(uint32_t) + physics->pair.constraint_pairs.size;
    buffer_reserve(physics->device, work_counters, counters_size + lists_size);
    buffer_fill(physics->device, work_counters, 0, 0, counters_size);
    uint32_t workers = MIN(1 + work / (ITEMS_PER_WORKER / physics->lanes), cores);
    LAUNCH(physics->program, "solve_on_cpu", workers * program_group_size(physics->program), SOLVER_BUFFERS(physics),
           work_counters, &physics->other.batches, &physics->other.owners, &physics->other.owner_counts);
}

static bool is_small_step(const Physics *physics, uint32_t colour) {
    return work_guess(physics, colour) <= SMALL_STEP_GROUPS &&
           lane_groups(physics, colour_bound(physics)) <= MAX_SMALL_STEP_GROUPS;
}

static uint32_t colour_grid(const Physics *physics, uint32_t guess, uint32_t most) {
    return lane_groups(physics, MIN(MAX(guess, colour_bound(physics) / MAX_ITEMS_EACH), most));
}

static void launch_step(Physics *physics, uint32_t level, SolverStep step) {
    if (step.stage == STAGE_NONE) {
        return;
    }
    if (step.colour == NO_INDEX) {
        uint32_t grid = lane_groups(physics, MIN(colour_bound(physics), physics->next.body_count));
        LAUNCH(physics->program, "solve_bodies", grid, SOLVER_BUFFERS(physics), level, step.stage, step.colour,
               step.sweep);
        return;
    }
    uint32_t most_contacts =
        step.colour == physics->next.colour_limit ? physics->pair_capacity : physics->next.body_count;
    LAUNCH(physics->program, step.stage == STAGE_PREPARE ? "prepare_colour" : "solve_colour",
           colour_grid(physics, constraint_guess(physics, step.colour), most_contacts), SOLVER_BUFFERS(physics), level,
           step.stage, step.colour, step.sweep);
    if (physics->next.joint_count && !IS_REFLECTION(step.stage)) {
        uint32_t grid = colour_grid(physics, joint_guess(physics, step.colour), physics->next.joint_count);
        LAUNCH(physics->program, "solve_colour_joints", grid, SOLVER_BUFFERS(physics), level, step.stage, step.colour,
               step.sweep);
    }
}

static void launch_level(Physics *physics, uint32_t level) {
    SolverPlan plan = solver_plan(physics->next.colour_limit, physics->substeps << level, physics->next.bounces);
    uint32_t levels = 1U << level;
    for (uint32_t first = 0, end; first < plan.step_count; first = MAX(end, first + 1)) {
        end = first;
        while (end < plan.step_count && is_small_step(physics, solver_step(plan, end).colour)) {
            end++;
        }
        if (end == first) {
            launch_step(physics, level, solver_step(plan, first));
        } else {
            LAUNCH(physics->program, "solve_in_one_group", 1, SOLVER_BUFFERS(physics), levels, first, end);
        }
    }
}

static bool has_large_step(const Physics *physics) {
    bool has_one = !is_small_step(physics, NO_INDEX);
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        has_one |= !is_small_step(physics, colour);
    }
    return has_one;
}

// If any step is large, the levels that the last tick wanted get their own launches. One work-group takes the others,
// which only a small world has.
static void solve_on_gpu(Physics *physics, bool may_raise_levels) {
    uint32_t guessed = has_large_step(physics) ? 1 | physics->next.levels.planned : 0;
    for (uint32_t level = 0; level < SUBSTEP_LEVELS; level++) {
        if (guessed >> level & 1) {
            launch_level(physics, level);
        }
    }
    if (may_raise_levels || !guessed) {
        LAUNCH(physics->program, "solve_in_one_group", 1, SOLVER_BUFFERS(physics), NAMED(levels, ~guessed),
               NAMED(first, 0), NAMED(end, NO_INDEX));
    }
}

static bool must_foresee_strain(const Physics *physics) {
    const SubstepLevels *levels = &physics->next.levels;
    bool has_uneven_masses =
        levels->min_inverse_mass > 0 && levels->max_inverse_mass >= HEAVY_IMPACT_RATIO * levels->min_inverse_mass;
    return physics->next.bounces & REFLECTS || levels->has_additions || has_uneven_masses;
}

static void choose_levels(Physics *physics) {
    const Buffer *tick = &physics->other.tick;
    const BodyBuffers *body = &physics->body;
    uint32_t awake = awake_guess(physics);
    if (must_foresee_strain(physics)) {
        LAUNCH(physics->program, "foresee_strain", pair_guess(physics), tick, &physics->pair.pairs,
               &physics->pair.manifolds, &body->graph, &body->poses, &body->motions, &physics->masses.buffer,
               &physics->other.joints, &body->strains, &physics->pair.dormant);
    }
    LAUNCH(physics->program, "begin_levels", awake, tick, &body->awake, &body->strains, &body->parents, &body->demands);
    LAUNCH(physics->program, "join_level_islands", pair_guess(physics), tick, &physics->pair.pairs, &body->graph,
           &body->parents, &physics->pair.dormant);
    LAUNCH(physics->program, "sum_demands", awake, tick, &body->awake, &body->strains, &body->parents, &body->demands);
    LAUNCH(physics->program, "assign_levels", awake, tick, &body->awake, &body->strains, &body->parents, &body->demands,
           &body->poses);
}

// A world without joints never needs these.
static void reserve_for_joints(Physics *physics) {
    // Each of a CPU's workers has an arena, which may have to hold them all.
    uint32_t arenas = device_is_cpu_shaped(physics->device) ? MAX(device_info(physics->device)->compute_units, 1) : 1;
    size_t places = (size_t)arenas * joint_room(physics->next.joint_count, physics->lanes);
    size_t size =
        MIN(places, physics->next.constraint_room) * sizeof(float) * JOINT_CONSTRAINT_WORDS(physics->dimensions);
    if (size > physics->pair.joint_constraints.size) {
        buffer_free(&physics->pair.joint_constraints); // they last only one tick, so nothing need be copied
        buffer_reserve(physics->device, &physics->pair.joint_constraints, size + size / 8);
    }
    size_t slots = physics->dimensions == 3 ? physics->next.body_count + 1 : 0;
    buffer_reserve(physics->device, &physics->body.attitudes, slots * sizeof(SlotAttitude));
}

void solver_enqueue(Physics *physics) {
    if (physics->next.joint_count) {
        reserve_for_joints(physics);
    }
    bool may_raise_levels =
        physics->next.levels.reviews_strain || physics->next.levels.ever_raised || must_foresee_strain(physics);
    if (may_raise_levels) {
        choose_levels(physics);
    }
    if (device_is_cpu_shaped(physics->device)) {
        solve_on_cpu(physics);
    } else {
        solve_on_gpu(physics, may_raise_levels);
    }
}
