// What the parts of layers_step share.
#pragma once

#include "animation/layers.h"
#include "animation/states.h"

// Sums of ticks fall a little short of the times that they should equal.
#define TIME_SLACK 1e-4f

// One layer's part of a tick.
typedef struct Step {
    Layers *layers;
    const LayerSetup *setup;
    const LayerFacts *facts;
    LayerOutput *output;
    keel_layer layer;
    LayerMachine *machine;
    LayerSlot *slot;
} Step;

// The stretch of a clip that a tick covers, in shares of its length. It holds `from` and not `to`.
typedef struct Span {
    float from, to;
    uint32_t laps; // how often it passes the end on the way
} Span;

// The role, or the nearest that has a clip; the role itself if none has.
RigRole rig_stand_in(const Rig *rig, RigRole role);

// Seconds, for the machine's state, which is given.
float state_duration(const Step *step, const State *state);
bool state_loops_while_held(const Step *step, const State *state);
// Advances the state's clock, fills the slot and sends the events.
void clip_play(const Step *step, const State *state);
// Adds a share of a clip's root motion to the output, in place of a lower layer's if `first`.
void clip_move_root(const Step *step, uint32_t index, const RigClip *clip, Span span, float share, bool first);

// Eases the gait's speed and blend towards the ground speed's; at once, unless a gait is on screen.
void gait_follow_speed(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, bool on_screen);
void gait_start(Layers *layers, bool from_a_stand);
// As clip_play, on the shared phase. A model with no gait clip leaves the slot as it is.
void gait_play(const Step *step, const State *state);

// Sends the events in the span. A punch with no hit events takes them from the rig, or else from defaults.
void events_send(const Step *step, const RigClip *clip, Span span, bool is_punch);
// The same for a gait, with a span that is in strides from `origin`, a phase. One with no footsteps gets two.
void events_send_stride(const Step *step, const RigClip *clip, Span span, float origin);
// Sends the hit_end that a layer owes.
void events_close_hit(const Step *step);
