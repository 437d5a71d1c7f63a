// Steps one NPC: picks the task to run, then handles its attack, jump and gait.
#include "ai/npc.h"

#include "sprite/random.h"

#include <math.h>

_Static_assert(sizeof(NpcAgent) == sizeof(NpcAnimator) + sizeof(NpcTaskState) + sizeof(float) * (15 + NPC_MAX_TASKS),
               "NpcAgent is hashed as bytes, so it must have no padding");

NpcAgent npc_start(const NpcType *type, const float position[3], uint32_t seed) {
    return (NpcAgent){.animator = npc_animator_start(type, seed),
                      .seed = seed,
                      .health = type->health,
                      .home = {position[0], position[1], position[2]},
                      .heading = {1, 0},
                      .task = SPRITE_NONE};
}

void npc_raise(NpcAgent *npc, uint32_t event) {
    if (!npc_is_dead(npc) && event < NPC_MAX_EVENTS) {
        npc->pending |= NPC_EVENT(event);
        npc->health = event == NPC_DEATH ? 0 : npc->health;
    }
}

void npc_hurt(NpcAgent *npc, const NpcType *type, float damage) {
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

float npc_random(NpcTaskContext *context) {
    return (float)(splitmix(context->npc->seed, context->npc->random_count++) >> 8) / (float)(1 << 24);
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

void npc_face(NpcTaskContext *context, const float direction[2]) {
    normalise(direction, context->npc->heading);
}

void npc_move(NpcTaskContext *context, const float direction[2], float speed, NpcEvent gait) {
    float *heading = context->npc->heading;
    if (speed > 0 && normalise(direction, heading)) {
        context->velocity[0] = heading[0] * speed;
        context->velocity[1] = heading[1] * speed;
        context->gait = gait;
    }
}

void npc_end_task(NpcTaskContext *context) {
    NpcAgent *npc = context->npc;
    if (npc->task != SPRITE_NONE) {
        npc->cooldowns[npc->task] = context->type->tasks[npc->task].settings.cooldown;
        npc->task = SPRITE_NONE;
    }
}

float npc_reach(const NpcTaskContext *context) {
    return MAX(context->type->melee.range, 1.25f * context->perception->contact_distance);
}

static int second_axis(NpcPlane plane) {
    return plane == NPC_ON_GROUND ? 2 : 1;
}

static void project_to_plane(NpcPlane plane, const float point[3], float projected[2]) {
    projected[0] = point[0];
    projected[1] = plane == NPC_SIDE_VIEW ? 0 : point[second_axis(plane)];
}

static void measure_target(NpcTaskContext *context) {
    const NpcPerception *perception = context->perception;
    project_to_plane(perception->plane, perception->position, context->position);
    project_to_plane(perception->plane, context->npc->home, context->home);
    context->target_distance = INFINITY;
    if (perception->has_target) {
        float offset[3];
        for (int i = 0; i < 3; i++) {
            offset[i] = perception->target[i] - perception->position[i];
        }
        project_to_plane(perception->plane, offset, context->to_target);
        context->target_distance = sqrtf(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    }
}

// The 1% tolerance stops rounding error from adding a tick to a duration that is a whole number of ticks.
static void count_down(float *timer, float seconds) {
    *timer = *timer > 1.01f * seconds ? *timer - seconds : 0;
}

// Steps the task of highest priority that wants to run and is not cooling down.
static void run_tasks(NpcTaskContext *context) {
    NpcAgent *npc = context->npc;
    for (uint32_t rank = 0; rank < context->type->task_count; rank++) {
        uint32_t index = context->type->ranked[rank];
        context->task = &context->type->tasks[index];
        context->is_running = npc->task == index;
        if (npc->cooldowns[index] == 0 && context->task->wants(context)) {
            if (!context->is_running) {
                npc->task = index;
                npc->memory = (NpcTaskState){0};
            }
            context->is_running = true;
            npc->memory.time += context->seconds;
            context->task->step(context);
            return;
        }
        if (context->is_running) {
            npc_end_task(context);
        }
    }
}

static void begin_attack(NpcTaskContext *context) {
    NpcAgent *npc = context->npc;
    const NpcMelee *melee = &context->type->melee;
    if (melee->range > 0 && melee->rate > 0 && npc->attack_cooldown == 0 && !context->holds_attack &&
        context->target_distance <= npc_reach(context)) {
        npc->attack_cooldown = 1 / melee->rate;
        npc->wind_up = MAX(MIN(melee->wind_up, 0.5f * npc->attack_cooldown), context->seconds);
        npc_face(context, context->to_target);
        npc_raise(npc, NPC_ATTACK);
        context->velocity[0] = context->velocity[1] = 0;
        context->gait = NPC_IDLE;
        context->jumps = false;
    }
}

// Perception is a tick old, so just after a jump it still says grounded. `is_jumping` prevents a second jump.
static bool begin_jump(const NpcTaskContext *context) {
    const NpcPerception *perception = context->perception;
    bool jumps = context->jumps && context->type->jump_height > 0 && perception->is_grounded &&
                 perception->plane != NPC_TOP_DOWN && !context->npc->is_jumping;
    context->npc->is_jumping = jumps;
    return jumps;
}

static void decide(NpcTaskContext *context, NpcIntent *intent) {
    NpcAgent *npc = context->npc;
    measure_target(context);
    count_down(&npc->attack_cooldown, context->seconds);
    for (uint32_t i = 0; i < context->type->task_count; i++) {
        count_down(&npc->cooldowns[i], context->seconds);
    }
    if (npc->stun > 0) {
        count_down(&npc->stun, context->seconds);
    } else if (npc->wind_up > 0) {
        count_down(&npc->wind_up, context->seconds);
        intent->damage =
            npc->wind_up == 0 && context->target_distance <= npc_reach(context) ? context->type->base_attack : 0;
    } else {
        run_tasks(context);
        begin_attack(context);
    }
    if (begin_jump(context)) {
        intent->jump_height = context->type->jump_height;
        npc_raise(npc, NPC_JUMP);
    }
    if (context->gait != npc->gait) {
        npc->gait = context->gait;
        npc_raise(npc, context->gait);
    }
    intent->velocity[0] = context->velocity[0];
    intent->velocity[second_axis(context->perception->plane)] =
        context->perception->plane == NPC_SIDE_VIEW ? 0 : context->velocity[1];
}

void npc_step(NpcAgent *npc, const NpcType *type, const NpcPerception *perception, float seconds, NpcIntent *intent) {
    *intent = (NpcIntent){0};
    if (!npc_is_dead(npc)) {
        decide(&(NpcTaskContext){npc, type, perception, .memory = &npc->memory, .seconds = seconds}, intent);
    }
    intent->events = npc->pending;
    npc->pending = 0;
    // Moving straight up or down the screen, the sprite keeps its previous facing.
    if (fabsf(npc->heading[0]) > 0.1f) {
        npc->animator.playback.facing = npc->heading[0] < 0 ? FACING_LEFT : FACING_RIGHT;
    }
    npc_animator_step(&npc->animator, type, intent->events, seconds);
}

void npc_sprite(const NpcAgent *npc, const NpcType *type, Sprite *sprite) {
    const FlipbookPlayback *playback = &npc->animator.playback;
    uint32_t index = playback_region(playback, &type->flipbooks);
    const AtlasRegion *region = &type->flipbooks.atlas->regions.items[index];
    bool is_one_sided = type->is_directional && playback->pair.books[FACING_RIGHT] == playback->pair.books[FACING_LEFT];
    *sprite = (Sprite){.size = {(float)region->full_width * type->metres_per_pixel[0],
                                (float)region->full_height * type->metres_per_pixel[1]},
                       .anchor = {0.5f, type->feet / (float)region->full_height},
                       .atlas = type->atlas,
                       .region = index,
                       .tint = SPRITE_WHITE,
                       .flips = is_one_sided && playback->facing == FACING_LEFT ? SPRITE_FLIP_X : 0};
}
