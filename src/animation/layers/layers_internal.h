// Shared by the source files that implement layers_step.
#pragma once

#include "animation/layers/layers.h"
#include "animation/layers/states.h"

// Seconds of tolerance, because a sum of tick lengths rounds to just under the time that it should equal.
#define TIME_TOLERANCE 1e-4f

// The context for stepping one layer.
typedef struct LayerStep {
    Layers *layers;
    const LayerSetup *setup;
    const LayerInput *input;
    LayerOutput *output;
    keel_layer layer;
    LayerMachine *machine;
    LayerSlot *slot;
    PoseControl *control;
} LayerStep;

// The interval [from, to) of a clip that one tick covers, in fractions of the clip's length.
typedef struct ClipSpan {
    float from, to;
    uint32_t wraps; // how many times it wraps past the clip's end
} ClipSpan;

// Returns the role if it has a clip, else its first fallback that has one, else the role itself.
RigRole rig_fallback_role(const Rig *rig, RigRole role);

// The duration in seconds of `state`, which must be the machine's current one.
float state_duration(const Rig *rig, const LayerMachine *machine, const State *state);
// An action loops only while it is held.
bool state_loops(const Rig *rig, const LayerMachine *machine, const State *state);
// The file's time for a transition between two named states, or else the default.
float rig_blend_time(const Rig *rig, const char *from, const char *to, float default_time);
// Advances the state's clock, fills the slot and sends the events.
void clip_play(const LayerStep *step, const State *state);
// Adds `weight` times a clip's root motion to the output. With `first`, it replaces a lower layer's.
void clip_add_root_motion(const LayerStep *step, uint32_t index, const RigClip *clip, ClipSpan span, float weight,
                          bool first);

// What a layer that plays actions does on one tick. All zeros is to carry on.
typedef struct ActionRequest {
    uint32_t action;
    bool starts; // that action
    bool ends;   // the one that is playing, with none to follow it
} ActionRequest;

ActionRequest combos_step(ActionQueue *queue, const LayerMachine *machine, const Rig *rig, const LayerInput *input,
                          keel_layer layer);

// For the idle or the locomotion layer: the conditions that the game's choice of state gives.
uint32_t own_state_conditions(const LayerStep *step);
// Advances and returns the playback rate, which is negative when the character goes against the state's axis.
float own_state_rate(const LayerStep *step, const RigAction *state);

// After the rest of the control is filled.
void reaction_step(Layers *layers, const LayerSetup *setup, const LayerInput *input, PoseControl *control,
                   LayerOutput *output);

// Smooths the gait's speed and blend towards the ground speed. If no gait is playing, it sets them at once.
void gait_update_speed(Layers *layers, const LayerSetup *setup, const LayerInput *input, bool is_playing);
void gait_start(Layers *layers, bool from_idle);
// As clip_play, on the shared gait phase. If the model has no gait clip, the slot stays unset.
void gait_play(const LayerStep *step, const State *state);

// After the slots and flags are filled. The first adds the aim, and the second the warp, which it unwinds outside
// gaits.
void aim_fill(Layers *layers, const Rig *rig, const LayerInput *input, PoseControl *control);
void gait_finish(Layers *layers, const LayerInput *input, bool is_playing, PoseControl *control);

// Sends the events in the span. A punch clip with no hit events uses the rig's hit window, or else a default one.
void events_send(const LayerStep *step, const RigClip *clip, ClipSpan span, bool is_punch);
// As events_send, for a gait: the span is in cycles after the phase `origin`. A clip with no footsteps is given two.
void events_send_stride(const LayerStep *step, const RigClip *clip, ClipSpan span, float origin);
// Sends hit_end if the layer has an open hit window.
void events_close_hit(const LayerStep *step);
