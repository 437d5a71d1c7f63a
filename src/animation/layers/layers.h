// The idle, locomotion, action and look state machines. A step turns a character's LayerInput into a PoseControl.
#pragma once

#include "animation/root_motion.h"
#include "asset/rig/rig.h"
#include "keel/character.h"
#include "kernels/animation/types.h"

typedef struct LayerMachine {
    uint32_t state;
    uint32_t action;        // the action's number, in a state that plays one
    uint32_t start;         // counts the states that the layer has started; see LayerSlot.start
    uint32_t in_hit_window; // hit_begin has been sent, and hit_end has not
    float time;             // seconds in the state, or in the current cycle of a loop
    float time_error;       // the rounding error of `time`, carried to the next tick
    float blend_time;       // of the last transition
} LayerMachine;

// The presses on a layer that plays actions.
typedef struct ActionQueue {
    uint32_t button;      // the action whose press started the one that is playing
    uint32_t is_in_combo; // that one was led to by another
    uint32_t waiting;     // 1 plus the action of a press that has not had its turn; 0 for none
    float waited;         // seconds
} ActionQueue;

// The idle and locomotion layers can be held in a state of the file's own. A choice is that state's number among the
// rig's actions, 0 for none, or OWN_STATE_UNSET to leave the locomotion layer unset.
enum { OWN_STATE_LAYERS = 2, OWN_STATE_UNSET = 1 };

// How the gaits are turned to a direction of travel. Angles are radians towards the character's left.
typedef struct GaitSteering {
    uint32_t is_on;            // with 0, the forward clips play as they are, and the rest is zero
    uint32_t has_played;       // the gait has had a tick, so a change of clips needs a fade
    float angle, angle_speed;  // of travel, from `front`
    float front;               // from the heading: the way that the gait takes for ahead
    uint32_t ways[GAIT_COUNT]; // the Way of each gait's leading clip
    uint32_t solo;             // 1 plus the Gait that plays alone, while two would not mix; or 0
    Warp warp, warp_speed;
    uint32_t is_released; // the input is gone and the character faces its way again, so the angle returns to 0
    uint32_t action_flags, holds_aim_pose; // on the last tick
    float aim_pose_time;                   // seconds
} GaitSteering;

// Starts zeroed. It has no pointers or padding, so its bytes can be hashed and saved.
typedef struct Layers {
    LayerMachine machines[LAYER_COUNT]; // by keel_layer
    float gait_speed;                   // m/s: the smoothed ground speed
    float gait_blend;                   // 0 is the walk, 1 the jog and 2 the run
    float gait_phase;                   // from 0 to 1; the left foot lands at 0
    uint32_t gait_event_role;           // the RigRole whose events this stride sends; ROLE_COUNT until one is chosen
    float stalled_time;                 // seconds for which the character has tried to move and has not
    uint32_t striking;                  // the last step overlapped a hit window, which even a long tick cannot skip
    uint32_t strike_count;              // counts hit_begin events, so that each blow of a combo can hit a target once
    uint32_t strike_action;             // the action that sent the last hit event
    uint32_t strike_blow;               // which of that clip's hit windows it was
    LayerMachine reaction;              // its state is 1 while one plays
    ActionQueue queues[2];              // for the action and look layers
    float own_rates[OWN_STATE_LAYERS];  // smoothed playback rates
    uint32_t was_ragdoll;
    GaitSteering steering;
} Layers;

typedef struct LayerSetup {
    const Rig *rig;
    float scale;                            // metres per model unit
    float walk_speed, jog_speed, run_speed; // m/s
} LayerSetup;

typedef enum GetUp { GET_UP_NONE, GET_UP_FROM_FRONT, GET_UP_FROM_BACK } GetUp;

// The `face` and `aim_at` inputs. Angles are radians from the heading, towards the character's left.
typedef struct LayerFacing {
    bool is_set; // either input is, so the character may move in any direction
    bool aims;
    float travel_angle; // of the actual motion
    float wanted_angle; // for gaits with root motion
    float aim_angle;
    float aim_target[3]; // in world space
    Pointer weapon;
    uint32_t pivot; // as in AimControl
} LayerFacing;

// What the state machines know of a character on one tick. Zero is a safe value for every field.
typedef struct LayerInput {
    float dt;
    float ground_speed;   // m/s actually moved, relative to the ground
    float vertical_speed; // m/s, upwards
    float look_target[3]; // in world space
    float drop;           // metres below the apex of the current jump or fall
    uint32_t action;      // the one pressed or held: 0 is the punch, 1 interact, and the rig's custom actions follow
    bool crouching, swimming;
    bool sliding; // down ground that is too steep
    bool stunned; // by a long fall, from the tick of landing until it may move again
    bool grounded;
    bool jumped; // on this tick
    bool wants_to_move;
    bool action_pressed; // a new press since the last tick, however brief; it restarts a punch
    bool action_held;
    bool steers, jump_pressed;             // the controls before any lock, which may cancel an action
    uint32_t reaction;                     // the number of one to start, or 0
    uint32_t own_states[OWN_STATE_LAYERS]; // the choice for each
    float velocity[3];                     // m/s to its left, up and forward, relative to what it rides; for own states
    bool looking;
    bool is_ragdoll; // physics drives its bones (see ragdoll.h), so actions and look-at are off
    GetUp get_up;    // set only on the tick when it starts to get up
    // From animator_root_tracks, for a caller that applies root motion; with NULL there is none.
    const RootMotionTracks *root_tracks;
    float wanted_speed; // m/s, for gaits with root motion, which themselves set the ground speed; 0 means walk_speed
    LayerFacing facing;
} LayerInput;

typedef enum EventKind {
    EVENT_CUSTOM,
    EVENT_LEFT_FOOTSTEP,
    EVENT_RIGHT_FOOTSTEP,
    EVENT_HIT_BEGIN,
    EVENT_HIT_END
} EventKind;

typedef struct LayerEvent {
    const char *name; // lasts as long as the rig
    EventKind kind;   // a footstep outside a gait counts as left
    keel_layer layer;
} LayerEvent;

// Enough for every event of every layer's clip, and the ends of interrupted hits.
enum { MAX_LAYER_EVENTS = LAYER_COUNT * (MAX_CLIP_EVENTS + 2) };

typedef struct LayerOutput {
    RootMotion root; // in metres, for the mover to apply: the highest layer with root motion gives it
    bool has_root_motion;
    uint32_t event_count;
    LayerEvent events[MAX_LAYER_EVENTS]; // by layer, then by time; entries past event_count are uninitialised
} LayerOutput;

// Advances the state machines by one tick. Fills the whole control, for a skeleton made by animator_add_rig.
void layers_step_into(Layers *layers, const LayerSetup *setup, const LayerInput *input, PoseControl *control,
                      LayerOutput *output);

// Inline, so that the long list of events is not copied.
static inline LayerOutput layers_step(Layers *layers, const LayerSetup *setup, const LayerInput *input,
                                      PoseControl *control) {
    LayerOutput output;
    layers_step_into(layers, setup, input, control, &output);
    return output;
}

// The state's name, which lasts as long as the rig, or NULL where the layer is unset.
const char *layers_name(const Layers *layers, const Rig *rig, keel_layer layer);
// The same for the reaction.
const char *layers_reaction_name(const Layers *layers, const Rig *rig);
// Returns the action's number, or NO_INDEX with the nearest names in the last error.
static inline uint32_t layers_find_action(const Rig *rig, const char *name) {
    return rig_find_action(rig, KIND_ACTION, name);
}

// Converts between a choice of own state and its name, which is NULL for none. A failure leaves `state` alone.
bool own_state_find(const Rig *rig, keel_layer layer, const char *name, uint32_t *state);
const char *own_state_name(const Rig *rig, uint32_t state);

// The lock that the next step will leave in force, so that a press holds the character on the tick that it arrives. It
// reads only the input's time step and its controls for actions.
ActionLock layers_lock(const Layers *layers, const Rig *rig, const LayerInput *input);

// For layers from a save: whether their states and actions exist.
bool layers_check(const Layers *layers, const Rig *rig);

// While this is true, the mover should stand still.
bool layers_getting_up(const Layers *layers);
