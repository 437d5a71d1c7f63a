#include "animation/animator.h"
#include "animation/step.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(Layers) == (7 * LAYER_COUNT + 9) * sizeof(uint32_t), "Layers is hashed, so it has no padding");

// The achieved speed lags the request by a tick, and passes through zero in a reversal. So a gait starts on the
// request alone, and ends only when the character has got nowhere for this many seconds.
#define STALL_TIME 0.1f
#define STALL_SPEED 0.05f // of the walking speed
#define LONG_FALL 4.0f    // metres
// m/s up or down at which a swim turns that way. It turns back at half of that, so that bobbing does not flicker.
#define STEEP_SWIM 0.6f

static const State *current_state(const Layers *layers, keel_layer layer) {
    return &state_tables[layer].states[layers->machines[layer].state];
}

static bool strides(const State *state) {
    return state->play == PLAY_GAIT || state->play == PLAY_STRIDE;
}

static uint32_t sense_water(const Layers *layers, const LayerFacts *facts) {
    uint32_t state = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    bool surfaces = facts->vertical_speed > (state == MOVE_SWIM_UP ? STEEP_SWIM / 2 : STEEP_SWIM);
    bool dives = -facts->vertical_speed > (state == MOVE_SWIM_DOWN ? STEEP_SWIM / 2 : STEEP_SWIM);
    return IF_SWIMMING | (surfaces ? IF_SURFACING : 0) | (dives ? IF_DIVING : 0);
}

static uint32_t sense(Layers *layers, const LayerSetup *setup, const LayerFacts *facts) {
    bool stalls = facts->wants_to_move && facts->ground_speed <= STALL_SPEED * setup->walk_speed;
    layers->stalled_time = stalls ? fminf(layers->stalled_time + facts->dt, STALL_TIME) : 0;
    gait_follow_speed(layers, setup, facts, strides(current_state(layers, KEEL_LAYER_LOCOMOTION)));
    return (facts->grounded ? IF_GROUNDED : 0) | (facts->jumped ? IF_JUMPED : 0) |
           (facts->vertical_speed > 0 ? IF_RISING : 0) |
           (facts->wants_to_move && layers->stalled_time < STALL_TIME ? IF_MOVING : 0) |
           (layers->gait_blend > 0.5f ? IF_JOG_SPEED : 0) | (layers->gait_blend > 1.5f ? IF_RUN_SPEED : 0) |
           (facts->crouching ? IF_CROUCHING : 0) | (facts->swimming ? sense_water(layers, facts) : 0) |
           (facts->sliding ? IF_SLIDING : 0) | (facts->stunned ? IF_STUNNED : 0) |
           (facts->drop > LONG_FALL ? IF_FALLEN_FAR : 0) | (facts->get_up == GET_UP_FROM_FRONT ? IF_GETS_UP_FRONT : 0) |
           (facts->get_up == GET_UP_FROM_BACK ? IF_GETS_UP_BACK : 0) | (facts->is_ragdoll ? IF_RAGDOLL : 0) |
           (facts->looking ? IF_LOOKING : 0);
}

static uint32_t sense_action(const Step *step) {
    const LayerFacts *facts = step->facts;
    const Rig *rig = step->setup->rig;
    if (facts->is_ragdoll || layers_getting_up(step->layers)) {
        return IF_DOWN;
    }
    if (!rig_action_clip(rig, facts->action)) {
        return 0;
    }
    bool is_look = facts->action >= FIRST_OWN_ACTION && rig->actions[facts->action - FIRST_OWN_ACTION].is_look;
    if (step->layer != (is_look ? KEEL_LAYER_LOOK : KEEL_LAYER_ACTION)) {
        return 0;
    }
    return (facts->action_pressed ? IF_PRESSED : 0) | (facts->action_held ? IF_HELD : 0) |
           (facts->action == 0 ? IF_PUNCH : 0) | (facts->action == 1 ? IF_INTERACT : 0);
}

static bool has_finished(const Step *step, const State *state) {
    if (state_loops_while_held(step, state)) {
        return !step->facts->action_held || step->facts->action != step->machine->action;
    }
    return step->machine->time + TIME_SLACK >= state_duration(step, state);
}

static bool names_match(const char *pattern, const char *name) {
    return !*pattern || strcmp(pattern, name ? name : "none") == 0;
}

static float rig_blend_time(const Rig *rig, const char *from, const char *to, float otherwise) {
    for (uint32_t i = 0; i < rig->blend_count; i++) {
        if (names_match(rig->blends[i].from, from) && names_match(rig->blends[i].to, to)) {
            return rig->blends[i].seconds;
        }
    }
    return otherwise;
}

static void change_state(const Step *step, uint32_t conditions) {
    const StateTable *table = &state_tables[step->layer];
    const Rig *rig = step->setup->rig;
    LayerMachine *machine = step->machine;
    const State *from = &table->states[machine->state];
    conditions |= step->layer >= KEEL_LAYER_ACTION ? sense_action(step) : 0;
    conditions |= has_finished(step, from) ? IF_FINISHED : 0;
    const Transition *transition = state_transition(table, machine->state, conditions);
    if (!transition) {
        return;
    }
    const State *to = &table->states[transition->to];
    if (to->play == PLAY_GAIT && from->play == PLAY_GAIT) {
        machine->state = transition->to;
        return;
    }
    if (strides(to) && !strides(from)) {
        gait_start(step->layers, from->play == PLAY_NOTHING);
    }
    events_close_hit(step);
    const char *old_name = layers_name(step->layers, rig, step->layer);
    float usual_time = state_blend_time(table, machine->state, transition->to);
    *machine = (LayerMachine){.state = transition->to,
                              .action = to->play == PLAY_ACTION ? step->facts->action : 0,
                              .start = machine->start + (to->play != PLAY_NOTHING)};
    machine->blend_time = rig_blend_time(rig, old_name, layers_name(step->layers, rig, step->layer), usual_time);
    // A ragdoll has a fade of its own, from where it lay, and this one would start from the idle under it.
    machine->blend_time = step->layers->was_ragdoll && to->whole_body ? 0 : machine->blend_time;
}

static void play(const Step *step) {
    const State *state = current_state(step->layers, step->layer);
    step->slot->blend_time = step->machine->blend_time;
    step->slot->start = step->machine->start;
    step->layers->striking |= step->machine->hit_is_open;
    if (strides(state)) {
        gait_play(step, state);
    } else if (state->play == PLAY_AIM) {
        step->slot->flags = SLOT_AIMS;
    } else if (state->play != PLAY_NOTHING) {
        clip_play(step, state);
    }
}

static uint32_t choose_pose_flags(const Layers *layers, const Rig *rig, const LayerFacts *facts,
                                  const PoseControl *control) {
    if (facts->is_ragdoll) {
        return POSE_RAGDOLL;
    }
    if (!facts->grounded || facts->jumped || facts->swimming || facts->sliding || layers_getting_up(layers)) {
        return 0;
    }
    uint32_t move = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    bool locks = strides(current_state(layers, KEEL_LAYER_LOCOMOTION)) &&
                 !(control->slots[KEEL_LAYER_ACTION].flags & SLOT_WHOLE_BODY);
    bool hands_are_free = layers->machines[KEEL_LAYER_ACTION].state == ACTION_NONE &&
                          (move == MOVE_NONE || move == MOVE_WALK || move == MOVE_CROUCH_WALK);
    return (rig->foot_ik ? POSE_FOOT_IK | (locks ? POSE_LOCKS_FEET : 0) : 0) |
           (rig->hand_ik && hands_are_free ? POSE_HAND_IK : 0);
}

void layers_step_into(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, PoseControl *control,
                      LayerOutput *output) {
    // Clearing the whole list of events would cost a crowd more than its state machines do.
    output->root = (RootMove){0};
    output->has_root_motion = false;
    output->event_count = 0;
    uint32_t conditions = sense(layers, setup, facts);
    layers->striking = false;
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Step step = {layers, setup, facts, output, layer, &layers->machines[layer], &control->slots[layer]};
        *step.slot = layer_slot_unset();
        change_state(&step, conditions);
        play(&step);
    }
    layers->was_ragdoll = facts->is_ragdoll;
    memcpy(control->look_target, facts->look_target, sizeof control->look_target);
    control->flags = choose_pose_flags(layers, setup->rig, facts, control);
}

const char *layers_name(const Layers *layers, const Rig *rig, keel_layer layer) {
    uint32_t action = layers->machines[layer].action;
    bool is_own = rig && action >= FIRST_OWN_ACTION && rig_action_clip(rig, action);
    return is_own ? rig->actions[action - FIRST_OWN_ACTION].name : current_state(layers, layer)->name;
}

const char *layers_state_name(const Layers *layers, keel_layer layer) {
    return layers_name(layers, NULL, layer);
}

bool layers_striking(const Layers *layers) {
    return layers->striking;
}

uint32_t layers_strike_count(const Layers *layers) {
    return layers->strike_count;
}

uint32_t layers_striking_action(const Layers *layers) {
    return layers->strike_action;
}

uint32_t layers_action_start(const Layers *layers) {
    return layers->machines[KEEL_LAYER_ACTION].start;
}

bool layers_getting_up(const Layers *layers) {
    uint32_t state = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    return state == MOVE_GET_UP_FRONT || state == MOVE_GET_UP_BACK;
}
