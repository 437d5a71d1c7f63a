// The idle, locomotion, action and look state machines: a pure step from a character's facts to its control record.
#pragma once

#include "animation/root_path.h"
#include "asset/rig/rig.h"
#include "keel/character.h"
#include "kernels/animation/types.h"

typedef struct LayerMachine {
    uint32_t state;
    uint32_t action;      // its number, in a state that plays one
    uint32_t start;       // how many times the layer has started something
    uint32_t hit_is_open; // it has sent hit_begin and owes hit_end
    float time;           // seconds in the state, or in the lap of a loop
    float time_rest;      // what rounding left out of the time
    float blend_time;     // of the last transition
} LayerMachine;

// Starts zeroed. It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Layers {
    LayerMachine machines[LAYER_COUNT]; // by keel_layer
    float gait_speed;                   // m/s: the ground speed, eased
    float gait_blend;                   // 0 is the walk, 1 the jog and 2 the run
    float gait_phase;                   // from 0 to 1; the left foot lands at 0
    uint32_t gait_voice;                // the role whose events this stride sends
    float stalled_time;                 // seconds for which it has wanted to move and has not
    uint32_t striking, strike_count;
    uint32_t strike_action; // whose hit began last
    uint32_t was_ragdoll;
} Layers;

typedef struct LayerSetup {
    const Rig *rig;
    float scale;                            // metres in one of the model's units
    float walk_speed, jog_speed, run_speed; // m/s
} LayerSetup;

typedef enum GetUp { GET_UP_NONE, GET_UP_FROM_FRONT, GET_UP_FROM_BACK } GetUp;

// Zeros are harmless.
typedef struct LayerFacts {
    float dt;
    float ground_speed;   // m/s really achieved, relative to the ground
    float vertical_speed; // m/s, upwards
    float look_target[3]; // in world space
    float drop;           // m below the top of its arc while in the air
    uint32_t action;      // which one is pressed or held: 0 is the punch, 1 interact, and the rig's own follow
    bool crouching, swimming;
    bool sliding; // down ground that is too steep
    bool stunned; // by a long fall, from the tick of landing until it may move again
    bool grounded;
    bool jumped; // on this tick
    bool wants_to_move;
    bool action_pressed; // a new press since the last tick, however brief; it restarts a punch
    bool action_held;
    bool looking;
    bool is_ragdoll; // a kernel dictates its bones (animation/ragdoll.h), so it neither acts nor looks
    GetUp get_up;    // on the one tick that it begins to
    // From animator_root_paths, for a caller that applies root motion; with NULL there is none.
    const RootPaths *root_paths;
    float wanted_speed; // m/s. Gaits with root motion make the ground speed, so they follow this; 0 is the walk's
} LayerFacts;

typedef enum EventKind {
    EVENT_CUSTOM,
    EVENT_LEFT_FOOTSTEP,
    EVENT_RIGHT_FOOTSTEP,
    EVENT_HIT_BEGIN,
    EVENT_HIT_END
} EventKind;

typedef struct LayerEvent {
    const char *name; // it lasts as long as the rig
    EventKind kind;   // a footstep outside a gait counts as left
    keel_layer layer;
} LayerEvent;

// Enough for every event of every layer's clip, and the ends of interrupted hits.
enum { MAX_LAYER_EVENTS = LAYER_COUNT * (MAX_CLIP_EVENTS + 2) };

typedef struct LayerOutput {
    RootMove root; // in metres, for the mover to apply: the highest layer with root motion gives it
    bool has_root_motion;
    uint32_t event_count;
    LayerEvent events[MAX_LAYER_EVENTS]; // layer by layer, in order of time; those beyond the count are not set
} LayerOutput;

// Advances by one tick, and fills the whole control for a skeleton from animator_add_rig.
void layers_step_into(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, PoseControl *control,
                      LayerOutput *output);

// Inline, so that the long list of events is not copied.
static inline LayerOutput layers_step(Layers *layers, const LayerSetup *setup, const LayerFacts *facts,
                                      PoseControl *control) {
    LayerOutput output;
    layers_step_into(layers, setup, facts, control, &output);
    return output;
}

// The state's name, which lasts as long as the rig, or NULL where the layer is unset.
const char *layers_name(const Layers *layers, const Rig *rig, keel_layer layer);
// The same with no rig, so that each of its own actions is called "action".
const char *layers_state_name(const Layers *layers, keel_layer layer);
// The punch, interact and the rig's own actions, by number. NULL if there is none.
const RigClip *rig_action_clip(const Rig *rig, uint32_t action);
// The number for LayerFacts.action, or NO_INDEX with the nearest names in the last error.
uint32_t layers_find_action(const Rig *rig, const char *name);

// Whether the last step touched a span from hit_begin to hit_end. No tick is long enough to skip one.
bool layers_striking(const Layers *layers);
// Rises at each hit_begin, so that each blow of a combination can hit a thing once.
uint32_t layers_strike_count(const Layers *layers);
// The number of the action that does so.
uint32_t layers_striking_action(const Layers *layers);
// Differs for each action that starts.
uint32_t layers_action_start(const Layers *layers);
// While it does, the mover should stand still.
bool layers_getting_up(const Layers *layers);
