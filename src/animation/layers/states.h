// The tables behind the layers' state machines: states, transitions and blend times.
#pragma once

#include "asset/rig/rig.h"
#include "keel/character.h"

#include <stddef.h>

// Each layer starts in its state 0.
enum { IDLE_STAND, IDLE_FLOAT, IDLE_CROUCH, IDLE_OWN };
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
    MOVE_OWN,
    MOVE_COUNT
};
enum { ACTION_NONE, ACTION_PUNCH, ACTION_INTERACT, ACTION_CUSTOM };
enum { LOOK_NONE, LOOK_AT, LOOK_CLIP };

// Flags that transitions test, evaluated on each tick.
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
    // The rest are evaluated for each layer.
    IF_DOWN = 1 << 17,   // limp as a ragdoll, or getting up
    IF_STARTS = 1 << 18, // an action has its turn on this layer
    IF_PUNCH = 1 << 19,  // and it is the punch
    IF_INTERACT = 1 << 20,
    IF_FINISHED = 1 << 21, // the state's duration has passed, or its action was released or cancelled
    IF_CHOSEN = 1 << 22,   // the game wants an own state that is not playing
    IF_CHOSEN_AGAIN = 1 << 23,
    IF_CHOSEN_UNSET = 1 << 24,
} Condition;

typedef enum PlayMode {
    PLAY_NOTHING,
    PLAY_LOOP,
    PLAY_ONCE,   // at the clip's own speed, holding its last frame
    PLAY_FITTED, // once, time-scaled to the state's duration
    PLAY_ENDING, // only the last `duration` seconds of the clip; a fallback clip holds its first frame
    PLAY_ACTION, // as PLAY_FITTED, or looping while held if the clip loops
    PLAY_GAIT,   // the walk, jog and run are one blend, so a transition between them starts no fade
    PLAY_STRIDE, // a single clip, synchronised to the gait phase
    PLAY_OWN,    // a loop that keeps pace with the character, or a clip that holds its last frame
    PLAY_AIM,    // look-at, with no clip
} PlayMode;

typedef struct State {
    const char *name; // NULL where the layer is unset
    PlayMode play;
    RigRole role;
    float duration; // seconds; not the clip's length, so that gameplay is the same for every model
    bool whole_body;
} State;

// A set of states is a bit mask.
#define IN(state) (1U << (state))
#define ANY_STATE UINT32_MAX
#define STAY UINT32_MAX

// The first matching row wins. A transition to the current state does nothing, unless `restarts` is set.
typedef struct Transition {
    uint32_t from;
    uint32_t when, unless; // all of these conditions, and none of those
    uint32_t to;           // or STAY
    bool restarts;
} Transition;

// The first matching row wins. `from` and `to` are sets of states.
typedef struct BlendTime {
    uint32_t from, to;
    float seconds;
} BlendTime;

typedef struct StateTable {
    const State *states;
    size_t state_count;
    const Transition *transitions;
    size_t transition_count;
    const BlendTime *blend_times;
    size_t blend_time_count;
} StateTable;

extern const StateTable state_tables[]; // one for each layer

// Returns the transition to take, or NULL to stay in the state.
const Transition *state_transition(const StateTable *table, uint32_t state, uint32_t conditions);
float state_blend_time(const StateTable *table, uint32_t from, uint32_t to);
