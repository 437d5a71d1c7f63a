// The layers' states, transitions and blend times, as tables.
#pragma once

#include "asset/rig/rig.h"
#include "keel/character.h"

#include <stddef.h>

// Each layer starts in its state 0.
enum { IDLE_STAND, IDLE_FLOAT, IDLE_CROUCH };
enum {
    MOVE_NONE,
    MOVE_WALK,
    MOVE_JOG,
    MOVE_RUN,
    MOVE_CROUCH_WALK,
    MOVE_WIND_UP,
    MOVE_RISE,
    MOVE_FALL,
    MOVE_LONG_FALL,
    MOVE_LAND,
    MOVE_HARD_LAND,
    MOVE_SLIDE,
    MOVE_SWIM,
    MOVE_SWIM_UP,
    MOVE_SWIM_DOWN,
    MOVE_GET_UP_FRONT,
    MOVE_GET_UP_BACK,
    MOVE_COUNT
};
enum { ACTION_NONE, ACTION_PUNCH, ACTION_INTERACT, ACTION_OWN };
enum { LOOK_NONE, LOOK_AT, LOOK_CLIP };

// Actions are numbered: punch, interact, and then the rig's own.
enum { FIRST_OWN_ACTION = 2 };

// What is true on a tick, a bit each.
typedef enum Condition {
    IF_GROUNDED = 1 << 0,
    IF_JUMPED = 1 << 1,
    IF_RISING = 1 << 2,
    IF_MOVING = 1 << 3,
    IF_JOG_SPEED = 1 << 4, // or faster
    IF_RUN_SPEED = 1 << 5,
    IF_CROUCHING = 1 << 6,
    IF_SWIMMING = 1 << 7,
    IF_SURFACING = 1 << 8,
    IF_DIVING = 1 << 9,
    IF_SLIDING = 1 << 10,
    IF_STUNNED = 1 << 11,
    IF_FALLEN_FAR = 1 << 12,
    IF_GETS_UP_FRONT = 1 << 13,
    IF_GETS_UP_BACK = 1 << 14,
    IF_RAGDOLL = 1 << 15,
    IF_LOOKING = 1 << 16,
    // The rest are each layer's own.
    IF_DOWN = 1 << 17,    // a ragdoll, or getting up
    IF_PRESSED = 1 << 18, // an action that plays on this layer
    IF_HELD = 1 << 19,
    IF_PUNCH = 1 << 20, // is that action
    IF_INTERACT = 1 << 21,
    IF_FINISHED = 1 << 22, // the state has lasted its duration, or its looping action was let go
} Condition;

typedef enum Play {
    PLAY_NOTHING,
    PLAY_LOOP,
    PLAY_ONCE,   // at the clip's own pace, holding its end
    PLAY_FITTED, // once, in exactly the state's duration
    PLAY_ENDING, // as much of its own clip's end as it has time for; a stand-in holds its start
    PLAY_ACTION, // fitted, or looping while it is held
    PLAY_GAIT,   // a change between two such states starts nothing: they are one mix
    PLAY_STRIDE, // one clip, on the gaits' phase
    PLAY_AIM,
} Play;

typedef struct State {
    const char *name; // NULL where the layer is unset
    Play play;
    RigRole role;
    float duration; // seconds. It belongs to the state, so that gameplay is the same for every model
    bool whole_body;
} State;

// A set of states.
#define IN(state) (1U << (state))
#define ANY_STATE UINT32_MAX
#define STAY UINT32_MAX

// The first that matches is taken. One that leads to the current state keeps it playing, unless it restarts.
typedef struct Transition {
    uint32_t from;
    uint32_t when, unless; // all of these conditions, and none of those
    uint32_t to;           // or STAY
    bool restarts;
} Transition;

// The first that matches is used.
typedef struct BlendTime {
    uint32_t from, to;
    float seconds;
} BlendTime;

typedef struct StateTable {
    const State *states;
    const Transition *transitions;
    size_t transition_count;
    const BlendTime *blend_times;
    size_t blend_time_count;
} StateTable;

extern const StateTable state_tables[]; // one for each layer

// NULL if the state plays on.
const Transition *state_transition(const StateTable *table, uint32_t state, uint32_t conditions);
float state_blend_time(const StateTable *table, uint32_t from, uint32_t to);
