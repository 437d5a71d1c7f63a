// The states, transitions and blend times of the four layers.
#include "animation/layers/states.h"

#include "base/memory.h"

#define DEFAULT_BLEND_TIME 0.2f
#define GAITS (IN(MOVE_WALK) | IN(MOVE_JOG) | IN(MOVE_RUN))
#define AIRBORNE (IN(MOVE_WIND_UP) | IN(MOVE_RISE) | IN(MOVE_FALL) | IN(MOVE_LONG_FALL))
#define SWIMS (IN(MOVE_SWIM) | IN(MOVE_SWIM_UP) | IN(MOVE_SWIM_DOWN))
#define GET_UPS (IN(MOVE_GET_UP_FRONT) | IN(MOVE_GET_UP_BACK))

static const State idle_states[] = {
    [IDLE_STAND] = {.name = "stand", .play = PLAY_LOOP, .role = ROLE_IDLE},
    [IDLE_FLOAT] = {.name = "float", .play = PLAY_LOOP, .role = ROLE_FLOAT},
    [IDLE_CROUCH] = {.name = "crouch", .play = PLAY_LOOP, .role = ROLE_CROUCH},
    [IDLE_OWN] = {.name = "own", .play = PLAY_OWN},
};

static const Transition idle_transitions[] = {
    {.from = ANY_STATE, .when = IF_CHOSEN, .to = IDLE_OWN, .restarts = true},
    {.from = ANY_STATE, .when = IF_CHOSEN_AGAIN, .to = STAY},
    {.from = ANY_STATE, .when = IF_SWIMMING, .to = IDLE_FLOAT},
    {.from = ANY_STATE, .when = IF_CROUCHING, .to = IDLE_CROUCH},
    {.from = ANY_STATE, .to = IDLE_STAND},
};

static const BlendTime idle_blend_times[] = {
    {ANY_STATE, IN(IDLE_FLOAT), 0.4f},
    {IN(IDLE_FLOAT), ANY_STATE, 0.3f},
};

static const State move_states[] = {
    [MOVE_NONE] = {0},
    [MOVE_WALK] = {.name = "walk", .play = PLAY_GAIT},
    [MOVE_JOG] = {.name = "jog", .play = PLAY_GAIT},
    [MOVE_RUN] = {.name = "run", .play = PLAY_GAIT},
    [MOVE_CROUCH_WALK] = {.name = "crouch_walk", .play = PLAY_STRIDE, .role = ROLE_CROUCH_WALK},
    // The character is already airborne, so only the end of a standing jump's push-off plays.
    [MOVE_WIND_UP] = {.name = "wind_up", .play = PLAY_ENDING, .role = ROLE_WIND_UP, .duration = 5.0f / 60},
    [MOVE_RISE] = {.name = "rise", .play = PLAY_ONCE, .role = ROLE_JUMP},
    [MOVE_FALL] = {.name = "fall", .play = PLAY_LOOP, .role = ROLE_FALL},
    [MOVE_LONG_FALL] = {.name = "long_fall", .play = PLAY_LOOP, .role = ROLE_LONG_FALL},
    [MOVE_LAND] = {.name = "land", .play = PLAY_ONCE, .role = ROLE_LAND, .duration = 0.3f},
    [MOVE_HARD_LAND] = {.name = "hard_land", .play = PLAY_FITTED, .role = ROLE_HARD_LAND, .duration = 0.75f},
    [MOVE_SLIDE] = {.name = "slide", .play = PLAY_LOOP, .role = ROLE_SLIDE},
    [MOVE_SWIM] = {.name = "swim", .play = PLAY_LOOP, .role = ROLE_SWIM},
    [MOVE_SWIM_UP] = {.name = "swim_up", .play = PLAY_LOOP, .role = ROLE_SWIM_UP},
    [MOVE_SWIM_DOWN] = {.name = "swim_down", .play = PLAY_LOOP, .role = ROLE_SWIM_DOWN},
    [MOVE_GET_UP_FRONT] = {"get_up", PLAY_FITTED, ROLE_GET_UP_FRONT, .duration = 1.3f, .whole_body = true},
    [MOVE_GET_UP_BACK] = {"get_up", PLAY_FITTED, ROLE_GET_UP_BACK, .duration = 1.3f, .whole_body = true},
    [MOVE_OWN] = {.name = "own", .play = PLAY_OWN},
};

static const Transition move_transitions[] = {
    {.from = ANY_STATE, .when = IF_RAGDOLL, .to = MOVE_NONE},
    {.from = ANY_STATE, .when = IF_GETS_UP_FRONT, .to = MOVE_GET_UP_FRONT, .restarts = true},
    {.from = ANY_STATE, .when = IF_GETS_UP_BACK, .to = MOVE_GET_UP_BACK, .restarts = true},
    {.from = ANY_STATE, .when = IF_CHOSEN, .to = MOVE_OWN, .restarts = true},
    {.from = ANY_STATE, .when = IF_CHOSEN_AGAIN, .to = STAY},
    {.from = ANY_STATE, .when = IF_CHOSEN_UNSET, .to = MOVE_NONE},
    {.from = IN(MOVE_NONE) | IN(MOVE_LAND), .when = IF_JUMPED, .unless = IF_SWIMMING, .to = MOVE_WIND_UP},
    {.from = ANY_STATE, .when = IF_JUMPED, .to = MOVE_RISE, .restarts = true},
    {.from = ANY_STATE, .when = IF_SWIMMING | IF_SURFACING, .to = MOVE_SWIM_UP},
    {.from = ANY_STATE, .when = IF_SWIMMING | IF_DIVING, .to = MOVE_SWIM_DOWN},
    {.from = ANY_STATE, .when = IF_SWIMMING | IF_MOVING, .to = MOVE_SWIM},
    {.from = ANY_STATE, .when = IF_SWIMMING, .to = MOVE_NONE},
    {.from = GET_UPS, .unless = IF_FINISHED | IF_FALLEN_FAR, .to = STAY},
    {.from = ANY_STATE, .when = IF_SLIDING, .to = MOVE_SLIDE},
    {.from = IN(MOVE_WIND_UP), .when = IF_RISING, .unless = IF_FINISHED | IF_GROUNDED, .to = STAY},
    {.from = ANY_STATE, .when = IF_RISING, .unless = IF_GROUNDED, .to = MOVE_RISE},
    {.from = ANY_STATE, .when = IF_FALLEN_FAR, .unless = IF_GROUNDED, .to = MOVE_LONG_FALL},
    {.from = ANY_STATE, .unless = IF_GROUNDED, .to = MOVE_FALL},
    {.from = ANY_STATE, .when = IF_STUNNED, .to = MOVE_HARD_LAND},
    {.from = ANY_STATE, .when = IF_MOVING | IF_CROUCHING, .to = MOVE_CROUCH_WALK},
    {.from = ANY_STATE, .when = IF_MOVING | IF_RUN_SPEED, .to = MOVE_RUN},
    {.from = ANY_STATE, .when = IF_MOVING | IF_JOG_SPEED, .to = MOVE_JOG},
    {.from = ANY_STATE, .when = IF_MOVING, .to = MOVE_WALK},
    {.from = AIRBORNE, .unless = IF_CROUCHING, .to = MOVE_LAND},
    {.from = IN(MOVE_LAND), .unless = IF_FINISHED | IF_CROUCHING, .to = STAY},
    {.from = ANY_STATE, .to = MOVE_NONE},
};

static const BlendTime move_blend_times[] = {
    {ANY_STATE, IN(MOVE_WIND_UP) | IN(MOVE_LAND) | IN(MOVE_HARD_LAND), 0.1f},
    {ANY_STATE, IN(MOVE_RISE), 0.12f},
    {ANY_STATE, IN(MOVE_FALL), 0.3f},
    {ANY_STATE, IN(MOVE_LONG_FALL) | SWIMS, 0.4f},
    {SWIMS, ANY_STATE, 0.4f},
    {AIRBORNE, GAITS, 0.15f},
    {ANY_STATE, IN(MOVE_NONE), 0.25f},
};

static const State action_states[] = {
    [ACTION_NONE] = {0},
    [ACTION_PUNCH] = {.name = "punch", .play = PLAY_ACTION, .role = ROLE_PUNCH, .duration = 0.7f},
    [ACTION_INTERACT] = {.name = "interact", .play = PLAY_ACTION, .role = ROLE_INTERACT, .duration = 0.8f},
    [ACTION_CUSTOM] = {.name = "action", .play = PLAY_ACTION},
};

static const Transition action_transitions[] = {
    {.from = ANY_STATE, .when = IF_DOWN, .to = ACTION_NONE},
    {.from = ~IN(ACTION_NONE), .unless = IF_STARTS | IF_FINISHED, .to = STAY},
    {.from = ANY_STATE, .unless = IF_STARTS, .to = ACTION_NONE},
    {.from = ANY_STATE, .when = IF_PUNCH, .to = ACTION_PUNCH, .restarts = true},
    {.from = ANY_STATE, .when = IF_INTERACT, .to = ACTION_INTERACT, .restarts = true},
    {.from = ANY_STATE, .to = ACTION_CUSTOM, .restarts = true},
};

static const BlendTime action_blend_times[] = {
    {ANY_STATE, IN(ACTION_PUNCH), 0.12f},
    {ANY_STATE, IN(ACTION_NONE), 0.25f},
};

static const State look_states[] = {
    [LOOK_NONE] = {0},
    [LOOK_AT] = {.name = "look_at", .play = PLAY_AIM},
    [LOOK_CLIP] = {.name = "action", .play = PLAY_ACTION},
};

static const Transition look_transitions[] = {
    {.from = ANY_STATE, .when = IF_DOWN, .to = LOOK_NONE},
    {.from = IN(LOOK_CLIP), .unless = IF_STARTS | IF_FINISHED, .to = STAY},
    {.from = ANY_STATE, .when = IF_STARTS, .to = LOOK_CLIP, .restarts = true},
    {.from = ANY_STATE, .when = IF_LOOKING, .to = LOOK_AT},
    {.from = ANY_STATE, .to = LOOK_NONE},
};

#define ROWS(array) array, COUNT_OF(array)

const StateTable state_tables[] = {
    [KEEL_LAYER_IDLE] = {ROWS(idle_states), ROWS(idle_transitions), ROWS(idle_blend_times)},
    [KEEL_LAYER_LOCOMOTION] = {ROWS(move_states), ROWS(move_transitions), ROWS(move_blend_times)},
    [KEEL_LAYER_ACTION] = {ROWS(action_states), ROWS(action_transitions), ROWS(action_blend_times)},
    [KEEL_LAYER_LOOK] = {ROWS(look_states), ROWS(look_transitions), NULL, 0},
};

const Transition *state_transition(const StateTable *table, uint32_t state, uint32_t conditions) {
    for (size_t i = 0; i < table->transition_count; i++) {
        const Transition *row = &table->transitions[i];
        if ((row->from & IN(state)) && (conditions & row->when) == row->when && !(conditions & row->unless)) {
            return row->to == STAY || (row->to == state && !row->restarts) ? NULL : row;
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
