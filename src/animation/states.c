#include "animation/states.h"

#include "base/memory.h"

#define DEFAULT_BLEND_TIME 0.2f
#define GAITS (IN(MOVE_WALK) | IN(MOVE_JOG) | IN(MOVE_RUN))
#define AIRBORNE (IN(MOVE_RISE) | IN(MOVE_FALL))

static const State idle_states[] = {
    [IDLE_STAND] = {.name = "stand", .play = PLAY_LOOP, .role = ROLE_IDLE},
};

static const State move_states[] = {
    [MOVE_NONE] = {0},
    [MOVE_WALK] = {.name = "walk", .play = PLAY_GAIT},
    [MOVE_JOG] = {.name = "jog", .play = PLAY_GAIT},
    [MOVE_RUN] = {.name = "run", .play = PLAY_GAIT},
    [MOVE_RISE] = {.name = "rise", .play = PLAY_ONCE, .role = ROLE_JUMP},
    [MOVE_FALL] = {.name = "fall", .play = PLAY_LOOP, .role = ROLE_FALL},
    [MOVE_LAND] = {.name = "land", .play = PLAY_ONCE, .role = ROLE_LAND, .duration = 0.3f},
};

static const Transition move_transitions[] = {
    {.from = ANY_STATE, .when = IF_JUMPED, .to = MOVE_RISE, .restarts = true},
    {.from = ANY_STATE, .when = IF_RISING, .unless = IF_GROUNDED, .to = MOVE_RISE},
    {.from = ANY_STATE, .unless = IF_GROUNDED, .to = MOVE_FALL},
    {.from = ANY_STATE, .when = IF_MOVING | IF_RUN_SPEED, .to = MOVE_RUN},
    {.from = ANY_STATE, .when = IF_MOVING | IF_JOG_SPEED, .to = MOVE_JOG},
    {.from = ANY_STATE, .when = IF_MOVING, .to = MOVE_WALK},
    {.from = AIRBORNE, .to = MOVE_LAND},
    {.from = GAITS, .to = MOVE_NONE},
    {.from = IN(MOVE_LAND), .when = IF_FINISHED, .to = MOVE_NONE},
};

static const BlendTime move_blend_times[] = {
    {ANY_STATE, IN(MOVE_RISE), 0.12f}, {ANY_STATE, IN(MOVE_FALL), 0.3f},  {ANY_STATE, IN(MOVE_LAND), 0.1f},
    {AIRBORNE, GAITS, 0.15f},          {ANY_STATE, IN(MOVE_NONE), 0.25f},
};

static const State action_states[] = {
    [ACTION_NONE] = {0},
    [ACTION_PUNCH] = {.name = "punch", .play = PLAY_FITTED, .role = ROLE_PUNCH, .duration = 0.7f},
};

static const Transition action_transitions[] = {
    {.from = ANY_STATE, .when = IF_PRESSED, .to = ACTION_PUNCH, .restarts = true},
    {.from = IN(ACTION_NONE), .when = IF_HELD, .to = ACTION_PUNCH},
    {.from = IN(ACTION_PUNCH), .when = IF_FINISHED | IF_HELD, .to = ACTION_PUNCH, .restarts = true},
    {.from = IN(ACTION_PUNCH), .when = IF_FINISHED, .to = ACTION_NONE},
};

static const BlendTime action_blend_times[] = {
    {ANY_STATE, IN(ACTION_PUNCH), 0.12f},
    {ANY_STATE, IN(ACTION_NONE), 0.25f},
};

static const State look_states[] = {
    [LOOK_NONE] = {0},
    [LOOK_AT] = {.name = "look_at", .play = PLAY_AIM},
};

static const Transition look_transitions[] = {
    {.from = ANY_STATE, .when = IF_LOOKING, .to = LOOK_AT},
    {.from = ANY_STATE, .to = LOOK_NONE},
};

#define ROWS(array) array, COUNT_OF(array)

const StateTable *state_table(keel_layer layer) {
    static const StateTable tables[] = {
        [KEEL_LAYER_IDLE] = {idle_states, NULL, 0, NULL, 0},
        [KEEL_LAYER_LOCOMOTION] = {move_states, ROWS(move_transitions), ROWS(move_blend_times)},
        [KEEL_LAYER_ACTION] = {action_states, ROWS(action_transitions), ROWS(action_blend_times)},
        [KEEL_LAYER_LOOK] = {look_states, ROWS(look_transitions), NULL, 0},
    };
    return &tables[layer];
}

const Transition *state_transition(const StateTable *table, uint32_t state, uint32_t conditions) {
    for (size_t i = 0; i < table->transition_count; i++) {
        const Transition *row = &table->transitions[i];
        if ((row->from & IN(state)) && (conditions & row->when) == row->when && !(conditions & row->unless)) {
            return row;
        }
    }
    return NULL;
}

float state_blend_time(const StateTable *table, uint32_t from, uint32_t to) {
    for (size_t i = 0; i < table->blend_time_count; i++) {
        const BlendTime *row = &table->blend_times[i];
        if ((row->from & IN(from)) && (row->to & IN(to))) {
            return row->seconds;
        }
    }
    return DEFAULT_BLEND_TIME;
}
