// The layers' states, transitions and blend times, as tables.
#pragma once

#include "asset/rig.h"
#include "keel/character.h"

#include <stddef.h>

// Each layer starts in its state 0.
enum { IDLE_STAND };
enum { MOVE_NONE, MOVE_WALK, MOVE_JOG, MOVE_RUN, MOVE_RISE, MOVE_FALL, MOVE_LAND };
enum { ACTION_NONE, ACTION_PUNCH };
enum { LOOK_NONE, LOOK_AT };

// What is true on a tick, a bit each.
typedef enum Condition {
    IF_GROUNDED = 1 << 0,
    IF_JUMPED = 1 << 1,
    IF_RISING = 1 << 2,
    IF_MOVING = 1 << 3,
    IF_JOG_SPEED = 1 << 4, // or faster
    IF_RUN_SPEED = 1 << 5,
    IF_PRESSED = 1 << 6,
    IF_HELD = 1 << 7,
    IF_LOOKING = 1 << 8,
    IF_FINISHED = 1 << 9, // the state has lasted its duration
} Condition;

typedef enum Play {
    PLAY_NOTHING,
    PLAY_LOOP,
    PLAY_ONCE,   // at the clip's own pace, holding its end
    PLAY_FITTED, // once, in exactly the state's duration
    PLAY_GAIT,   // a change between two such states starts nothing: they are one mix
    PLAY_AIM,
} Play;

typedef struct State {
    const char *name; // NULL where the layer is unset
    Play play;
    RigRole role;
    float duration; // seconds. It belongs to the state, so that gameplay is the same for every model
} State;

// A set of states.
#define IN(state) (1U << (state))
#define ANY_STATE UINT32_MAX

// The first that matches is taken. One that leads to the current state keeps it playing, unless it restarts.
typedef struct Transition {
    uint32_t from;
    uint32_t when, unless; // all of these conditions, and none of those
    uint32_t to;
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

const StateTable *state_table(keel_layer layer);
// NULL if none matches.
const Transition *state_transition(const StateTable *table, uint32_t state, uint32_t conditions);
float state_blend_time(const StateTable *table, uint32_t from, uint32_t to);
