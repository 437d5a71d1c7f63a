// The built-in tasks. They use only what npc.h gives to a user's own.
#include "ai/npc.h"

#include <math.h>

static void enter(NpcTurn *turn, uint32_t phase, float limit) {
    turn->memory->phase = phase;
    turn->memory->time = 0;
    turn->memory->limit = limit;
}

static bool is_time_up(const NpcTurn *turn) {
    return turn->memory->time + 0.01f * turn->seconds >= turn->memory->limit;
}

// For the first ticks of a phase, the facts still tell of the move before it.
static bool is_stopped(const NpcTurn *turn) {
    return (turn->facts->is_blocked || turn->facts->is_at_ledge) && turn->memory->time > 1.5f * turn->seconds;
}

static float length_of(const float v[2]) {
    return sqrtf(v[0] * v[0] + v[1] * v[1]);
}

// Evenly within a unit circle, or along x in a side view.
static void draw_offset(NpcTurn *turn, float offset[2]) {
    do {
        offset[0] = 2 * npc_draw(turn) - 1;
        offset[1] = turn->facts->plane == NPC_SIDE_VIEW ? 0 : 2 * npc_draw(turn) - 1;
    } while (length_of(offset) > 1 || length_of(offset) < 1e-3f);
}

static bool always(const NpcTurn *turn) {
    (void)turn;
    return true;
}

static bool is_in_range(const NpcTurn *turn) {
    const NpcTaskSettings *settings = &turn->task->settings;
    return turn->target_distance >= settings->min_range && turn->target_distance <= settings->range;
}

static bool goes_on(const NpcTurn *turn) {
    const NpcTaskSettings *settings = &turn->task->settings;
    return turn->target_distance <= MAX(settings->give_up_range, settings->range) &&
           (settings->max_time == 0 || turn->memory->time < settings->max_time);
}

enum { WANDER_START, WANDER_WAIT, WANDER_WALK };

static void wander_walk(NpcTurn *turn) {
    const NpcTaskSettings *settings = &turn->task->settings;
    float way[2] = {turn->memory->goal[0] - turn->place[0], turn->memory->goal[1] - turn->place[1]};
    if (length_of(way) > settings->speed * turn->seconds && !is_stopped(turn) && !is_time_up(turn)) {
        npc_move(turn, way, settings->speed, NPC_WALK);
        return;
    }
    enter(turn, WANDER_WAIT, settings->wait_time);
    if (npc_draw(turn) < 0.5f) {
        npc_raise(turn->npc, NPC_GESTURE);
    }
}

static void wander(NpcTurn *turn) {
    const NpcTaskSettings *settings = &turn->task->settings;
    NpcMemory *memory = turn->memory;
    if (memory->phase == WANDER_START) {
        enter(turn, WANDER_WAIT, settings->wait_time * npc_draw(turn)); // so that a herd does not move in step
    } else if (memory->phase == WANDER_WALK) {
        wander_walk(turn);
    } else if (is_time_up(turn) && settings->speed > 0) {
        float way[2];
        draw_offset(turn, memory->goal);
        for (int i = 0; i < 2; i++) {
            memory->goal[i] = turn->home[i] + settings->radius * memory->goal[i];
            way[i] = memory->goal[i] - turn->place[i];
        }
        npc_face(turn, way);
        enter(turn, WANDER_WALK, 1 + 2 * length_of(way) / settings->speed);
    }
}

static void straight_wander(NpcTurn *turn) {
    float *way = turn->memory->goal;
    if (turn->memory->phase == 0 || is_stopped(turn)) {
        float before[2] = {way[0], way[1]};
        draw_offset(turn, way);
        if (way[0] * before[0] + way[1] * before[1] > 0) {
            way[0] = -way[0];
            way[1] = -way[1];
        }
        enter(turn, 1, 0);
    }
    npc_move(turn, way, turn->task->settings.speed, NPC_WALK);
}

static bool wants_chase(const NpcTurn *turn) {
    return turn->is_running ? goes_on(turn) : is_in_range(turn);
}

// Runs, but never off a ledge, and jumps at what is in the way.
static void run_towards(NpcTurn *turn, const float way[2]) {
    const float *heading = turn->npc->heading;
    bool goes_ahead = way[0] * heading[0] + way[1] * heading[1] > 0;
    if (!(goes_ahead && turn->facts->is_at_ledge && turn->facts->is_grounded)) {
        npc_move(turn, way, turn->task->settings.speed, NPC_RUN);
        turn->jumps = goes_ahead && turn->facts->is_blocked;
    }
}

enum { CHASE_CLOSING, CHASE_THERE };

// It stops nearer than it sets off again, or its gait would flicker at the boundary.
static void chase(NpcTurn *turn) {
    float reach = MAX(npc_reach(turn), 0.25f);
    bool was_there = turn->memory->phase == CHASE_THERE;
    bool is_there = turn->target_distance <= (was_there ? 1 : 0.85f) * reach ||
                    length_of(turn->to_target) <= (was_there ? 0.6f : 0.3f) * reach; // right above or below
    turn->memory->phase = is_there ? CHASE_THERE : CHASE_CLOSING;
    if (is_there) {
        npc_face(turn, turn->to_target);
    } else {
        run_towards(turn, turn->to_target);
    }
}

enum { CHARGE_START, CHARGE_AIM, CHARGE_DASH };

static bool wants_charge(const NpcTurn *turn) {
    if (!turn->is_running) {
        return is_in_range(turn);
    }
    return turn->memory->phase == CHARGE_DASH || goes_on(turn);
}

// It dashes at where the target was, so a dash can be dodged.
static void charge(NpcTurn *turn) {
    const NpcTaskSettings *settings = &turn->task->settings;
    NpcMemory *memory = turn->memory;
    if (memory->phase == CHARGE_START) {
        enter(turn, CHARGE_AIM, settings->wait_time);
        npc_raise(turn->npc, NPC_GESTURE);
    }
    if (memory->phase == CHARGE_AIM) {
        npc_face(turn, turn->to_target);
        if (!is_time_up(turn)) {
            return;
        }
        memory->goal[0] = turn->to_target[0];
        memory->goal[1] = turn->to_target[1];
        enter(turn, CHARGE_DASH, settings->overshoot * length_of(memory->goal) / MAX(settings->speed, 0.01f));
    }
    if (is_time_up(turn) || is_stopped(turn)) {
        npc_end_task(turn);
    } else {
        npc_move(turn, memory->goal, settings->speed, NPC_RUN);
    }
}

static bool wants_to_run_away(const NpcTurn *turn) {
    float threshold = turn->task->settings.health;
    threshold *= threshold <= 1 ? turn->type->health : 1;
    return turn->is_running ? goes_on(turn) : is_in_range(turn) && turn->npc->health <= threshold;
}

static void run_away(NpcTurn *turn) {
    float away[2] = {-turn->to_target[0], -turn->to_target[1]};
    run_towards(turn, length_of(away) > 1e-3f ? away : turn->npc->heading);
    turn->is_peaceful = true;
}

const NpcTask NPC_WANDER = {"wander", always, wander, 1, .settings = {.speed = 1, .wait_time = 2, .radius = 3}};
const NpcTask NPC_STRAIGHT_WANDER = {"straightWander", always, straight_wander, 2, .settings = {.speed = 1}};
const NpcTask NPC_CHASE = {"chase", wants_chase, chase, 10, .settings = {.speed = 2, .range = 5}};
const NpcTask NPC_CHARGE = {"charge", wants_charge, charge, 11,
                            .settings = {.speed = 5, .wait_time = 0.5f, .range = 5, .cooldown = 2, .overshoot = 1}};
const NpcTask NPC_RUN_AWAY = {"runAway", wants_to_run_away, run_away, 12,
                              .settings = {.speed = 3, .range = 3, .health = 1}};
