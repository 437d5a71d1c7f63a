#include "animation/layers.h"

#include "animation/animator.h"
#include "animation/gait.h"
#include "animation/states.h"
#include "base/vector.h"

#include <string.h>

_Static_assert(sizeof(Layers) == (4 * LAYER_COUNT + 5) * sizeof(uint32_t), "Layers is hashed, so it has no padding");

// The achieved speed lags the request by a tick, and passes through zero in a reversal. So a gait starts on the
// request alone, and ends only when the character has got nowhere for this many seconds.
#define STALL_TIME 0.1f
#define STALL_SPEED 0.05f // of the walking speed
// From a stand the legs start side by side; from the air, on a footfall.
#define PASSING_PHASE 0.25f
// Shares of a punch, for a model that does not say.
#define DEFAULT_HIT_BEGIN 0.25f
#define DEFAULT_HIT_END 0.5f
// Sums of ticks fall a little short of the times that they should equal.
#define TIME_SLACK 1e-4f

static const State *current_state(const Layers *layers, keel_layer layer) {
    return &state_table(layer)->states[layers->machines[layer].state];
}

static uint32_t sense(Layers *layers, const LayerSetup *setup, const LayerFacts *facts) {
    bool stalls = facts->wants_to_move && facts->ground_speed <= STALL_SPEED * setup->walk_speed;
    layers->stalled_time = stalls ? fminf(layers->stalled_time + facts->dt, STALL_TIME) : 0;
    gait_follow_speed(layers, setup, facts, current_state(layers, KEEL_LAYER_LOCOMOTION)->play == PLAY_GAIT);
    return (facts->grounded ? IF_GROUNDED : 0) | (facts->jumped ? IF_JUMPED : 0) |
           (facts->vertical_speed > 0 ? IF_RISING : 0) |
           (facts->wants_to_move && layers->stalled_time < STALL_TIME ? IF_MOVING : 0) |
           (layers->gait_blend > 0.5f ? IF_JOG_SPEED : 0) | (layers->gait_blend > 1.5f ? IF_RUN_SPEED : 0) |
           (facts->action_pressed ? IF_PRESSED : 0) | (facts->action_held ? IF_HELD : 0) |
           (facts->looking ? IF_LOOKING : 0);
}

static void change_state(Layers *layers, keel_layer layer, uint32_t conditions) {
    const StateTable *table = state_table(layer);
    LayerMachine *machine = &layers->machines[layer];
    const State *from = &table->states[machine->state];
    conditions |= machine->time + TIME_SLACK >= from->duration ? IF_FINISHED : 0;
    const Transition *transition = state_transition(table, machine->state, conditions);
    if (!transition || (transition->to == machine->state && !transition->restarts)) {
        return;
    }
    const State *to = &table->states[transition->to];
    if (to->play == PLAY_GAIT && from->play == PLAY_GAIT) {
        machine->state = transition->to;
        return;
    }
    if (to->play == PLAY_GAIT) {
        layers->gait_phase = from->play == PLAY_NOTHING ? PASSING_PHASE : 0;
    }
    *machine = (LayerMachine){.state = transition->to,
                              .start = machine->start + (to->play != PLAY_NOTHING),
                              .blend_time = state_blend_time(table, machine->state, transition->to)};
}

static void play_clip(LayerMachine *machine, const State *state, const Rig *rig, LayerSlot *slot) {
    const RigClip *clip = &rig->roles[state->role];
    if (clip->clip < 0) {
        return;
    }
    float duration = clip->end - clip->start;
    if (state->play == PLAY_LOOP) {
        // Wrapping the clock itself keeps it precise for days.
        machine->time = duration > 0 ? fmodf(machine->time, duration) : 0;
        slot->flags = SLOT_LOOPS;
    }
    float rate = state->play == PLAY_FITTED ? duration / state->duration : 1;
    slot->clips[0] = (SlotClip){state->role, machine->time * rate, rate};
}

static void play(Layers *layers, keel_layer layer, const LayerSetup *setup, const LayerFacts *facts, LayerSlot *slot) {
    LayerMachine *machine = &layers->machines[layer];
    const State *state = current_state(layers, layer);
    machine->time += facts->dt;
    slot->blend_time = machine->blend_time;
    slot->start = machine->start;
    if (state->play == PLAY_GAIT) {
        gait_play(layers, setup, facts, slot);
    } else if (state->play == PLAY_AIM) {
        slot->flags = SLOT_AIMS;
    } else if (state->play != PLAY_NOTHING) {
        play_clip(machine, state, setup->rig, slot);
    }
}

// Whether the tick's span of the punch meets the window, so that no tick is long enough to skip it.
static bool meets_hit_window(const Layers *layers, const Rig *rig, float dt) {
    const LayerMachine *machine = &layers->machines[KEEL_LAYER_ACTION];
    if (machine->state != ACTION_PUNCH) {
        return false;
    }
    const RigClip *clip = &rig->roles[ROLE_PUNCH];
    float begin = DEFAULT_HIT_BEGIN, end = DEFAULT_HIT_END;
    if (clip->clip >= 0 && clip->end > clip->start) {
        begin = glm_clamp_zo(glm_percent(clip->start, clip->end, rig->hit_begin));
        end = fmaxf(glm_percent(clip->start, clip->end, rig->hit_end), begin);
    }
    float duration = current_state(layers, KEEL_LAYER_ACTION)->duration;
    return machine->time + TIME_SLACK >= begin * duration && machine->time - dt <= end * duration;
}

void layers_step(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, PoseControl *control) {
    *control = pose_control_unset();
    uint32_t conditions = sense(layers, setup, facts);
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        change_state(layers, layer, conditions);
        play(layers, layer, setup, facts, &control->slots[layer]);
    }
    memcpy(control->look_target, facts->look_target, sizeof control->look_target);
    layers->striking = meets_hit_window(layers, setup->rig, facts->dt);
}

const char *layers_state_name(const Layers *layers, keel_layer layer) {
    return current_state(layers, layer)->name;
}

bool layers_striking(const Layers *layers) {
    return layers->striking;
}

uint32_t layers_action_start(const Layers *layers) {
    return layers->machines[KEEL_LAYER_ACTION].start;
}
