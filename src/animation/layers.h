// The idle, locomotion, action and look state machines: a pure step from a character's facts to its control record.
#pragma once

#include "asset/rig.h"
#include "keel/character.h"
#include "kernels/animation/types.h"

typedef struct LayerMachine {
    uint32_t state;
    uint32_t start;   // how many times the layer has started something
    float time;       // seconds in the state
    float blend_time; // of the last transition
} LayerMachine;

// Starts zeroed. It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Layers {
    LayerMachine machines[LAYER_COUNT]; // by keel_layer
    float gait_speed;                   // m/s: the ground speed, eased
    float gait_blend;                   // 0 is the walk, 1 the jog and 2 the run
    float gait_phase;                   // from 0 to 1; the left foot lands at 0
    float stalled_time;                 // seconds for which it has wanted to move and has not
    uint32_t striking;
} Layers;

typedef struct LayerSetup {
    const Rig *rig;
    float scale;                            // metres in one of the model's units
    float walk_speed, jog_speed, run_speed; // m/s
} LayerSetup;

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
} LayerFacts;

// Advances by one tick, and fills the whole control for a skeleton from animator_add_rig.
void layers_step(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, PoseControl *control);

// The state's name, which is a constant, or NULL where the layer is unset.
const char *layers_state_name(const Layers *layers, keel_layer layer);
// Whether the last step touched the punch's hit window. A punch that gets that far has at least one such tick.
bool layers_striking(const Layers *layers);
// Differs for each punch, so that one punch can hit a thing once.
uint32_t layers_action_start(const Layers *layers);
