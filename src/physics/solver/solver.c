// Plans and launches the steps of the soft step solver. The stages are listed in kernels/physics/tick.h.
#include "physics/physics_internal.h"

// Up to this many lane groups in a step, one work-group takes less time than a launch.
enum { SMALL_STEP_GROUPS = 256 };
// The constraints and bodies in a whole sweep that are worth one more core.
enum { ITEMS_PER_WORKER = 2048 };

static void plan_bodies(Physics *physics, uint32_t stage) {
    physics->steps.items[physics->steps.count++] = (SolverStep){stage, NO_INDEX};
}

// One step for each colour. The overflow comes last, and the next step on bodies applies its results.
static void plan_colours(Physics *physics, uint32_t stage) {
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        physics->steps.items[physics->steps.count++] = (SolverStep){stage, colour};
    }
}

bool solver_plan(Physics *physics) {
    size_t max_steps = (2 * physics->substeps + 3) * (MAX_COLOURS + 2);
    if (!ARRAY_RESERVE(physics->steps, max_steps)) {
        return false;
    }
    buffer_reserve(physics->device, &physics->other.steps, max_steps * sizeof(SolverStep));
    physics->steps.count = 0;
    plan_bodies(physics, STAGE_LOAD);
    plan_colours(physics, STAGE_PREPARE);
    plan_bodies(physics, STAGE_APPLY_OVERFLOW);
    for (uint32_t substep = 1; substep <= physics->substeps; substep++) {
        bool is_last = substep == physics->substeps;
        plan_colours(physics, STAGE_SOLVE);
        plan_bodies(physics, STAGE_INTEGRATE_POSITIONS);
        plan_colours(physics, is_last ? STAGE_LAST_RELAX : STAGE_RELAX);
        plan_bodies(physics, is_last ? STAGE_APPLY_OVERFLOW : STAGE_INTEGRATE_VELOCITIES);
    }
    if (physics->next.bounces) {
        plan_colours(physics, STAGE_RESTITUTION);
        plan_bodies(physics, STAGE_APPLY_OVERFLOW);
    }
    return true;
}

static uint32_t constraint_guess(const Physics *physics, uint32_t colour) {
    bool is_overflow = colour == physics->next.colour_limit;
    uint32_t count = is_overflow ? physics->last.overflow_count : physics->last.colours[colour].count;
    count += count / 16 + physics->added_count / 2;
    // A body has one constraint of a colour at most. A CPU's workers divide the real count.
    return device_is_cpu_shaped(physics->device) ? count : bounded_guess(count, physics->next.body_count);
}

#define SOLVER_BUFFERS(physics)                                                                                        \
    &(physics)->other.tick, &(physics)->pair.pairs, &(physics)->pair.built_at, &(physics)->pair.manifolds,             \
        &(physics)->body.graph, &(physics)->body.poses, &(physics)->body.motions, &(physics)->masses.buffer,           \
        &(physics)->body.awake, &(physics)->pair.constraint_pairs, &(physics)->pair.constraints,                       \
        &(physics)->body.velocities, &(physics)->body.unconstrained, &(physics)->body.external_deltas,                 \
        &(physics)->body.displacements, &(physics)->body.inverse_masses, &(physics)->body.overflow_deltas,             \
        &(physics)->body.loads, &(physics)->other.joints, &(physics)->pair.impacts

static uint32_t joint_guess(const Physics *physics, uint32_t colour) {
    bool is_overflow = colour == physics->next.colour_limit;
    uint32_t count = is_overflow ? physics->last.overflow_count : physics->last.colours[colour].joint_count;
    return physics->next.joint_count ? count + physics->added_count : 0;
}

// In lane groups. A joint is a work-item's whole task, and costs several groups of contacts.
static uint32_t work_guess(const Physics *physics, uint32_t colour) {
    return colour == NO_INDEX
               ? lane_groups(physics, awake_guess(physics))
               : lane_groups(physics, constraint_guess(physics, colour)) + 2 * joint_guess(physics, colour);
}

static void solve_on_cpu(Physics *physics) {
    uint32_t work = work_guess(physics, NO_INDEX), cores = MAX(device_info(physics->device)->compute_units, 1);
    for (uint32_t colour = 0; colour <= physics->next.colour_limit; colour++) {
        work += work_guess(physics, colour);
    }
    Buffer *work_counters = &physics->other.work_counters;
    buffer_reserve(physics->device, work_counters, (1 + cores * PARTS_PER_WORKER) * sizeof(WorkCounter));
    buffer_fill(physics->device, work_counters, 0, 0, work_counters->size);
    uint32_t workers = MIN(1 + work / (ITEMS_PER_WORKER / physics->lanes), cores);
    LAUNCH(physics->program, "solve_on_cpu", workers * program_group_size(physics->program), SOLVER_BUFFERS(physics),
           &physics->other.steps, NAMED(step_count, physics->steps.count), work_counters, &physics->other.batches,
           &physics->other.owners, &physics->other.owner_counts);
}

static void launch_step(Physics *physics, SolverStep step) {
    if (step.colour == NO_INDEX) {
        LAUNCH(physics->program, "solve_bodies", work_guess(physics, NO_INDEX), SOLVER_BUFFERS(physics), step.stage,
               step.colour);
        return;
    }
    LAUNCH(physics->program, step.stage == STAGE_PREPARE ? "prepare_colour" : "solve_colour",
           lane_groups(physics, constraint_guess(physics, step.colour)), SOLVER_BUFFERS(physics), step.stage,
           step.colour);
    if (physics->next.joint_count) {
        LAUNCH(physics->program, "solve_colour_joints", joint_guess(physics, step.colour), SOLVER_BUFFERS(physics),
               step.stage, step.colour);
    }
}

static void solve_on_gpu(Physics *physics) {
    const SolverStep *steps = physics->steps.items;
    for (uint32_t first = 0, end; first < physics->steps.count; first = MAX(end, first + 1)) {
        end = first;
        while (end < physics->steps.count && work_guess(physics, steps[end].colour) <= SMALL_STEP_GROUPS) {
            end++;
        }
        if (end == first) {
            launch_step(physics, steps[first]);
        } else {
            LAUNCH(physics->program, "solve_in_one_group", 1, SOLVER_BUFFERS(physics), &physics->other.steps, first,
                   end);
        }
    }
}

void solver_enqueue(Physics *physics) {
    buffer_write(physics->device, &physics->other.steps, 0, physics->steps.items,
                 physics->steps.count * sizeof(SolverStep));
    if (device_is_cpu_shaped(physics->device)) {
        solve_on_cpu(physics);
    } else {
        solve_on_gpu(physics);
    }
}
