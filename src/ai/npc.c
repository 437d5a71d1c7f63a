#include "ai/npc.h"

#include "sprite/random.h"

#include <math.h>

_Static_assert(sizeof(Npc) == sizeof(NpcAnimator) + sizeof(NpcMemory) + sizeof(float) * (15 + NPC_MAX_TASKS),
               "Npc is hashed as bytes, so it must have no padding");

Npc npc_start(const NpcType *type, const float position[3], uint32_t seed) {
    return (Npc){.animator = npc_animator_start(type, seed),
                 .seed = seed,
                 .health = type->health,
                 .home = {position[0], position[1], position[2]},
                 .heading = {1, 0},
                 .task = SPRITE_NONE};
}

void npc_raise(Npc *npc, uint32_t event) {
    if (!npc_is_dead(npc) && event < NPC_MAX_EVENTS) {
        npc->pending |= NPC_EVENT(event);
        npc->health = event == NPC_DEATH ? 0 : npc->health;
    }
}

void npc_hurt(Npc *npc, const NpcType *type, float damage) {
    if (npc_is_dead(npc) || isnan(damage)) {
        return;
    }
    if (damage >= npc->health) {
        npc_raise(npc, NPC_DEATH);
        return;
    }
    npc->health = MIN(npc->health - damage, type->health);
    if (damage > 0) {
        npc_raise(npc, NPC_HURT);
        npc->stun = type->hurt_time;
        npc->wind_up = 0;
    }
}

float npc_draw(NpcTurn *turn) {
    return (float)(sprite_mix(turn->npc->seed, turn->npc->draws++) >> 8) / (float)(1 << 24);
}

static bool normalise(const float direction[2], float unit[2]) {
    float length = sqrtf(direction[0] * direction[0] + direction[1] * direction[1]);
    if (!(length > 1e-6f && length < INFINITY)) {
        return false;
    }
    unit[0] = direction[0] / length;
    unit[1] = direction[1] / length;
    return true;
}

void npc_face(NpcTurn *turn, const float direction[2]) {
    normalise(direction, turn->npc->heading);
}

void npc_move(NpcTurn *turn, const float direction[2], float speed, NpcEvent gait) {
    float *heading = turn->npc->heading;
    if (speed > 0 && normalise(direction, heading)) {
        turn->velocity[0] = heading[0] * speed;
        turn->velocity[1] = heading[1] * speed;
        turn->gait = gait;
    }
}

void npc_end_task(NpcTurn *turn) {
    Npc *npc = turn->npc;
    if (npc->task != SPRITE_NONE) {
        npc->cooldowns[npc->task] = turn->type->tasks[npc->task].settings.cooldown;
        npc->task = SPRITE_NONE;
    }
}

float npc_reach(const NpcTurn *turn) {
    return MAX(turn->type->melee.range, 1.25f * turn->facts->contact);
}

static int second_axis(NpcPlane plane) {
    return plane == NPC_ON_GROUND ? 2 : 1;
}

static void flatten(NpcPlane plane, const float point[3], float flat[2]) {
    flat[0] = point[0];
    flat[1] = plane == NPC_SIDE_VIEW ? 0 : point[second_axis(plane)];
}

static void observe(NpcTurn *turn) {
    const NpcFacts *facts = turn->facts;
    flatten(facts->plane, facts->position, turn->place);
    flatten(facts->plane, turn->npc->home, turn->home);
    turn->target_distance = INFINITY;
    if (facts->has_target) {
        float offset[3];
        for (int i = 0; i < 3; i++) {
            offset[i] = facts->target[i] - facts->position[i];
        }
        flatten(facts->plane, offset, turn->to_target);
        turn->target_distance = sqrtf(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    }
}

// Rounding must not add a tick to a time that is a whole number of them.
static void count_down(float *left, float seconds) {
    *left = *left > 1.01f * seconds ? *left - seconds : 0;
}

static void run_tasks(NpcTurn *turn) {
    Npc *npc = turn->npc;
    for (uint32_t rank = 0; rank < turn->type->task_count; rank++) {
        uint32_t index = turn->type->ranked[rank];
        turn->task = &turn->type->tasks[index];
        turn->is_running = npc->task == index;
        if (npc->cooldowns[index] == 0 && turn->task->wants(turn)) {
            if (!turn->is_running) {
                npc->task = index;
                npc->memory = (NpcMemory){0};
            }
            turn->is_running = true;
            npc->memory.time += turn->seconds;
            turn->task->step(turn);
            return;
        }
        if (turn->is_running) {
            npc_end_task(turn);
        }
    }
}

static void begin_attack(NpcTurn *turn) {
    Npc *npc = turn->npc;
    const NpcMelee *melee = &turn->type->melee;
    if (melee->range > 0 && melee->rate > 0 && npc->attack_cooldown == 0 && !turn->is_peaceful &&
        turn->target_distance <= npc_reach(turn)) {
        npc->attack_cooldown = 1 / melee->rate;
        npc->wind_up = MAX(MIN(melee->wind_up, 0.5f * npc->attack_cooldown), turn->seconds);
        npc_face(turn, turn->to_target);
        npc_raise(npc, NPC_ATTACK);
        turn->velocity[0] = turn->velocity[1] = 0;
        turn->gait = NPC_IDLE;
        turn->jumps = false;
    }
}

// The facts are a tick old, so just after a jump they still say that it is on the ground.
static bool begin_jump(const NpcTurn *turn) {
    const NpcFacts *facts = turn->facts;
    bool jumps = turn->jumps && turn->type->jump_height > 0 && facts->is_grounded && facts->plane != NPC_TOP_DOWN &&
                 !turn->npc->is_jumping;
    turn->npc->is_jumping = jumps;
    return jumps;
}

static void decide(NpcTurn *turn, NpcIntent *intent) {
    Npc *npc = turn->npc;
    observe(turn);
    count_down(&npc->attack_cooldown, turn->seconds);
    for (uint32_t i = 0; i < turn->type->task_count; i++) {
        count_down(&npc->cooldowns[i], turn->seconds);
    }
    if (npc->stun > 0) {
        count_down(&npc->stun, turn->seconds);
    } else if (npc->wind_up > 0) {
        count_down(&npc->wind_up, turn->seconds);
        intent->damage = npc->wind_up == 0 && turn->target_distance <= npc_reach(turn) ? turn->type->base_attack : 0;
    } else {
        run_tasks(turn);
        begin_attack(turn);
    }
    if (begin_jump(turn)) {
        intent->jump_height = turn->type->jump_height;
        npc_raise(npc, NPC_JUMP);
    }
    if (turn->gait != npc->gait) {
        npc->gait = turn->gait;
        npc_raise(npc, turn->gait);
    }
    intent->velocity[0] = turn->velocity[0];
    intent->velocity[second_axis(turn->facts->plane)] = turn->facts->plane == NPC_SIDE_VIEW ? 0 : turn->velocity[1];
}

void npc_step(Npc *npc, const NpcType *type, const NpcFacts *facts, float seconds, NpcIntent *intent) {
    *intent = (NpcIntent){0};
    if (!npc_is_dead(npc)) {
        decide(&(NpcTurn){npc, type, facts, .memory = &npc->memory, .seconds = seconds}, intent);
    }
    intent->events = npc->pending;
    npc->pending = 0;
    // Going straight up the screen, it keeps the side that it had.
    if (fabsf(npc->heading[0]) > 0.1f) {
        npc->animator.playback.facing = npc->heading[0] < 0 ? FACING_LEFT : FACING_RIGHT;
    }
    npc_animator_step(&npc->animator, type, intent->events, seconds);
}

void npc_sprite(const Npc *npc, const NpcType *type, Sprite *sprite) {
    const Playback *playback = &npc->animator.playback;
    uint32_t index = playback_region(playback, &type->flipbooks);
    const AtlasRegion *region = &type->flipbooks.atlas->regions.items[index];
    bool is_one_sided = type->is_directional && playback->pair.books[0] == playback->pair.books[1];
    *sprite = (Sprite){.size = {(float)region->full_width * type->metres_a_pixel[0],
                                (float)region->full_height * type->metres_a_pixel[1]},
                       .anchor = {0.5f, type->feet / (float)region->full_height},
                       .atlas = type->atlas,
                       .region = index,
                       .tint = SPRITE_WHITE,
                       .flips = is_one_sided && playback->facing == FACING_LEFT ? SPRITE_FLIP_X : 0};
}
