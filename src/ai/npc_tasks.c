// The built-in tasks: wander, straight wander, chase, charge and run away. They use only what npc.h offers any task.
#include "ai/npc.h"

#include <math.h>

static void enter_phase(NpcTaskContext *context, uint32_t phase, float limit) {
    context->memory->phase = phase;
    context->memory->time = 0;
    context->memory->limit = limit;
}

static bool is_time_up(const NpcTaskContext *context) {
    return context->memory->time + 0.01f * context->seconds >= context->memory->limit;
}

// Ignores a phase's first tick, when perception still describes the previous move.
static bool is_stopped(const NpcTaskContext *context) {
    return (context->perception->is_blocked || context->perception->is_at_ledge) &&
           context->memory->time > 1.5f * context->seconds;
}

static float length_of(const float v[2]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1]);
}

// A uniform point in the unit disc, by rejection sampling; in a side view, on the x axis.
static void random_offset(NpcTaskContext *context, float offset[2]) {
    do {
        offset[0] = 2 * npc_random(context) - 1;
        offset[1] = context->perception->plane == NPC_SIDE_VIEW ? 0 : 2 * npc_random(context) - 1;
    } while (length_of(offset) > 1 || length_of(offset) < 1e-3f);
}

static bool always(const NpcTaskContext *context) {
    (void)context;
    return true;
}

static bool is_in_range(const NpcTaskContext *context) {
    const NpcTaskSettings *settings = &context->task->settings;
    return context->target_distance >= settings->min_range && context->target_distance <= settings->range;
}

static bool should_continue(const NpcTaskContext *context) {
    const NpcTaskSettings *settings = &context->task->settings;
    return context->target_distance <= MAX(settings->give_up_range, settings->range) &&
           (settings->max_time == 0 || context->memory->time < settings->max_time);
}

enum { WANDER_START, WANDER_WAIT, WANDER_WALK };

static void wander_walk(NpcTaskContext *context) {
    const NpcTaskSettings *settings = &context->task->settings;
    float direction[2] = {context->memory->goal[0] - context->position[0],
                          context->memory->goal[1] - context->position[1]};
    if (length_of(direction) > settings->speed * context->seconds && !is_stopped(context) && !is_time_up(context)) {
        npc_move(context, direction, settings->speed, NPC_WALK);
        return;
    }
    enter_phase(context, WANDER_WAIT, settings->wait_time);
    if (npc_random(context) < 0.5f) {
        npc_raise(context->npc, NPC_GESTURE);
    }
}

static void wander(NpcTaskContext *context) {
    const NpcTaskSettings *settings = &context->task->settings;
    NpcTaskState *memory = context->memory;
    if (memory->phase == WANDER_START) {
        enter_phase(context, WANDER_WAIT,
                    settings->wait_time * npc_random(context)); // random, so that NPCs do not move in step
    } else if (memory->phase == WANDER_WALK) {
        wander_walk(context);
    } else if (is_time_up(context) && settings->speed > 0) {
        float direction[2];
        random_offset(context, memory->goal);
        for (int i = 0; i < 2; i++) {
            memory->goal[i] = context->home[i] + settings->radius * memory->goal[i];
            direction[i] = memory->goal[i] - context->position[i];
        }
        npc_face(context, direction);
        enter_phase(context, WANDER_WALK, 1 + 2 * length_of(direction) / settings->speed);
    }
}

enum { STRAIGHT_START, STRAIGHT_WALK };

// Walks until it is stopped, then picks a random direction that leads back.
static void straight_wander(NpcTaskContext *context) {
    float *direction = context->memory->goal;
    if (context->memory->phase == STRAIGHT_START || is_stopped(context)) {
        float previous[2] = {direction[0], direction[1]};
        random_offset(context, direction);
        if (direction[0] * previous[0] + direction[1] * previous[1] > 0) {
            direction[0] = -direction[0];
            direction[1] = -direction[1];
        }
        enter_phase(context, STRAIGHT_WALK, 0);
    }
    npc_move(context, direction, context->task->settings.speed, NPC_WALK);
}

static bool wants_chase(const NpcTaskContext *context) {
    return context->is_running ? should_continue(context) : is_in_range(context);
}

// Runs in a direction, stopping at ledges and jumping at obstacles.
static void run_towards(NpcTaskContext *context, const float direction[2]) {
    const float *heading = context->npc->heading;
    bool goes_ahead = direction[0] * heading[0] + direction[1] * heading[1] > 0;
    if (!(goes_ahead && context->perception->is_at_ledge && context->perception->is_grounded)) {
        npc_move(context, direction, context->task->settings.speed, NPC_RUN);
        context->jumps = goes_ahead && context->perception->is_blocked;
    }
}

enum { CHASE_CLOSING, CHASE_ARRIVED };

// Arrival has hysteresis, or the gait would flicker at the boundary.
static void chase(NpcTaskContext *context) {
    float reach = MAX(npc_reach(context), 0.25f);
    bool had_arrived = context->memory->phase == CHASE_ARRIVED;
    bool has_arrived =
        context->target_distance <= (had_arrived ? 1 : 0.85f) * reach ||
        length_of(context->to_target) <= (had_arrived ? 0.6f : 0.3f) * reach; // directly above or below the target
    context->memory->phase = has_arrived ? CHASE_ARRIVED : CHASE_CLOSING;
    if (has_arrived) {
        npc_face(context, context->to_target);
    } else {
        run_towards(context, context->to_target);
    }
}

enum { CHARGE_START, CHARGE_AIM, CHARGE_DASH };

static bool wants_charge(const NpcTaskContext *context) {
    if (!context->is_running) {
        return is_in_range(context);
    }
    return context->memory->phase == CHARGE_DASH || should_continue(context);
}

// Aims, then dashes at where the target was, so the dash can be dodged.
static void charge(NpcTaskContext *context) {
    const NpcTaskSettings *settings = &context->task->settings;
    NpcTaskState *memory = context->memory;
    if (memory->phase == CHARGE_START) {
        enter_phase(context, CHARGE_AIM, settings->wait_time);
        npc_raise(context->npc, NPC_GESTURE);
    }
    if (memory->phase == CHARGE_AIM) {
        npc_face(context, context->to_target);
        if (!is_time_up(context)) {
            return;
        }
        memory->goal[0] = context->to_target[0];
        memory->goal[1] = context->to_target[1];
        enter_phase(context, CHARGE_DASH, settings->overshoot * length_of(memory->goal) / MAX(settings->speed, 0.01f));
    }
    if (is_time_up(context) || is_stopped(context)) {
        npc_end_task(context);
    } else {
        npc_move(context, memory->goal, settings->speed, NPC_RUN);
    }
}

static bool wants_to_run_away(const NpcTaskContext *context) {
    float threshold = context->task->settings.health;
    threshold *= threshold <= 1 ? context->type->health : 1;
    return context->is_running ? should_continue(context) : is_in_range(context) && context->npc->health <= threshold;
}

static void run_away(NpcTaskContext *context) {
    float away[2] = {-context->to_target[0], -context->to_target[1]};
    run_towards(context, length_of(away) > 1e-3f ? away : context->npc->heading);
    context->holds_attack = true;
}

const NpcTask NPC_WANDER = {"wander", always, wander, 1, .settings = {.speed = 1, .wait_time = 2, .radius = 3}};
const NpcTask NPC_STRAIGHT_WANDER = {"straightWander", always, straight_wander, 2, .settings = {.speed = 1}};
const NpcTask NPC_CHASE = {"chase", wants_chase, chase, 10, .settings = {.speed = 2, .range = 5}};
const NpcTask NPC_CHARGE = {"charge", wants_charge, charge, 11,
                            .settings = {.speed = 5, .wait_time = 0.5f, .range = 5, .cooldown = 2, .overshoot = 1}};
const NpcTask NPC_RUN_AWAY = {"runAway", wants_to_run_away, run_away, 12,
                              .settings = {.speed = 3, .range = 3, .health = 1}};
