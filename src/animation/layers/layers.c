// Steps the four state machines: evaluates conditions, takes transitions and fills the slots.
#include "animation/animator.h"
#include "animation/layers/layers_internal.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(Layers) == (7 * LAYER_COUNT + 27) * sizeof(uint32_t) + sizeof(GaitSteering),
               "Layers is hashed, so it has no padding");

// The actual speed lags the input by a tick, and passes through zero when reversing. So a gait starts on input alone,
// and ends only when the character has not moved for this many seconds.
#define STALL_TIME 0.1f
#define STALL_SPEED 0.05f // as a fraction of the walk speed
#define LONG_FALL 4.0f    // metres
// The vertical speed, in m/s, that starts swim_up or swim_down. They end at half of it, so that bobbing cannot flicker.
#define VERTICAL_SWIM_SPEED 0.6f

static const State *current_state(const Layers *layers, keel_layer layer) {
    return &state_tables[layer].states[layers->machines[layer].state];
}

static bool uses_gait_phase(const State *state) {
    return state->play == PLAY_GAIT || state->play == PLAY_STRIDE;
}

static uint32_t swim_conditions(const Layers *layers, const LayerInput *input) {
    uint32_t state = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    bool surfaces = input->vertical_speed > (state == MOVE_SWIM_UP ? VERTICAL_SWIM_SPEED / 2 : VERTICAL_SWIM_SPEED);
    bool dives = -input->vertical_speed > (state == MOVE_SWIM_DOWN ? VERTICAL_SWIM_SPEED / 2 : VERTICAL_SWIM_SPEED);
    return IF_SWIMMING | (surfaces ? IF_SURFACING : 0) | (dives ? IF_DIVING : 0);
}

static uint32_t common_conditions(Layers *layers, const LayerSetup *setup, const LayerInput *input) {
    bool stalls = input->wants_to_move && input->ground_speed <= STALL_SPEED * setup->walk_speed;
    layers->stalled_time = stalls ? fminf(layers->stalled_time + input->dt, STALL_TIME) : 0;
    gait_update_speed(layers, setup, input, uses_gait_phase(current_state(layers, KEEL_LAYER_LOCOMOTION)));
    return (input->grounded ? IF_GROUNDED : 0) | (input->jumped ? IF_JUMPED : 0) |
           (input->vertical_speed > 0 ? IF_RISING : 0) |
           (input->wants_to_move && layers->stalled_time < STALL_TIME ? IF_MOVING : 0) |
           (layers->gait_blend > 0.5f ? IF_JOG_SPEED : 0) | (layers->gait_blend > 1.5f ? IF_RUN_SPEED : 0) |
           (input->crouching ? IF_CROUCHING : 0) | (input->swimming ? swim_conditions(layers, input) : 0) |
           (input->sliding ? IF_SLIDING : 0) | (input->stunned ? IF_STUNNED : 0) |
           (input->drop > LONG_FALL ? IF_FALLEN_FAR : 0) | (input->get_up == GET_UP_FROM_FRONT ? IF_GETS_UP_FRONT : 0) |
           (input->get_up == GET_UP_FROM_BACK ? IF_GETS_UP_BACK : 0) | (input->is_ragdoll ? IF_RAGDOLL : 0) |
           (input->looking ? IF_LOOKING : 0);
}

// Also gives the number of the action or the own state that a transition would start.
static uint32_t layer_conditions(const LayerStep *step, const State *state, uint32_t *number) {
    const Rig *rig = step->setup->rig;
    if (step->layer < KEEL_LAYER_ACTION) {
        *number = step->input->own_states[step->layer];
        bool has_finished = step->machine->time + TIME_TOLERANCE >= state_duration(rig, step->machine, state);
        return (has_finished ? IF_FINISHED : 0) | own_state_conditions(step);
    }
    ActionQueue *queue = &step->layers->queues[step->layer - KEEL_LAYER_ACTION];
    ActionRequest request = combos_step(queue, step->machine, rig, step->input, step->layer);
    *number = request.action;
    if (step->input->is_ragdoll || layers_getting_up(step->layers)) {
        return IF_DOWN;
    }
    return (request.starts ? IF_STARTS : 0) | (request.ends ? IF_FINISHED : 0) |
           (request.action == PUNCH_ACTION ? IF_PUNCH : 0) | (request.action == INTERACT_ACTION ? IF_INTERACT : 0);
}

static bool names_match(const char *pattern, const char *name) {
    return !*pattern || strcmp(pattern, name ? name : "none") == 0;
}

float rig_blend_time(const Rig *rig, const char *from, const char *to, float default_time) {
    for (uint32_t i = 0; i < rig->blend_count; i++) {
        if (names_match(rig->blends[i].from, from) && names_match(rig->blends[i].to, to)) {
            return rig->blends[i].seconds;
        }
    }
    return default_time;
}

static void change_state(const LayerStep *step, uint32_t conditions) {
    const StateTable *table = &state_tables[step->layer];
    const Rig *rig = step->setup->rig;
    LayerMachine *machine = step->machine;
    const State *from = &table->states[machine->state];
    uint32_t number = 0;
    conditions |= layer_conditions(step, from, &number);
    const Transition *transition = state_transition(table, machine->state, conditions);
    if (!transition) {
        return;
    }
    const State *to = &table->states[transition->to];
    if (to->play == PLAY_GAIT && from->play == PLAY_GAIT) {
        machine->state = transition->to;
        return;
    }
    if (uses_gait_phase(to) && !uses_gait_phase(from)) {
        gait_start(step->layers, from->play == PLAY_NOTHING);
    }
    events_close_hit(step);
    const char *old_name = layers_name(step->layers, rig, step->layer);
    float default_time = state_blend_time(table, machine->state, transition->to);
    *machine = (LayerMachine){.state = transition->to,
                              .action = to->play == PLAY_ACTION || to->play == PLAY_OWN ? number : 0,
                              .start = machine->start + (to->play != PLAY_NOTHING)};
    machine->blend_time = rig_blend_time(rig, old_name, layers_name(step->layers, rig, step->layer), default_time);
    // The ragdoll kernel fades from the limp pose itself. A layer fade would start from the hidden idle pose.
    machine->blend_time = step->layers->was_ragdoll && to->whole_body ? 0 : machine->blend_time;
}

static void fill_slot(const LayerStep *step) {
    const State *state = current_state(step->layers, step->layer);
    step->slot->blend_time = step->machine->blend_time;
    step->slot->start = step->machine->start;
    step->layers->striking |= step->machine->in_hit_window;
    if (uses_gait_phase(state)) {
        gait_play(step, state);
    } else if (state->play == PLAY_AIM) {
        step->slot->flags = SLOT_AIMS;
    } else if (state->play != PLAY_NOTHING) {
        clip_play(step, state);
    }
}

static uint32_t choose_pose_flags(const Layers *layers, const Rig *rig, const LayerInput *input,
                                  const PoseControl *control) {
    if (input->is_ragdoll) {
        return POSE_RAGDOLL;
    }
    if (!input->grounded || input->jumped || input->swimming || input->sliding || layers_getting_up(layers)) {
        return 0;
    }
    uint32_t move = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    bool locks = uses_gait_phase(current_state(layers, KEEL_LAYER_LOCOMOTION)) &&
                 !(control->slots[KEEL_LAYER_ACTION].flags & SLOT_WHOLE_BODY);
    bool hands_are_free = layers->machines[KEEL_LAYER_ACTION].state == ACTION_NONE &&
                          (move == MOVE_NONE || move == MOVE_WALK || move == MOVE_CROUCH_WALK);
    return (rig->foot_ik ? POSE_FOOT_IK | (locks ? POSE_LOCKS_FEET : 0) : 0) |
           (rig->hand_ik && hands_are_free ? POSE_HAND_IK : 0);
}

void layers_step_into(Layers *layers, const LayerSetup *setup, const LayerInput *input, PoseControl *control,
                      LayerOutput *output) {
    // Only the count is cleared: for a crowd, zeroing the event array would cost more than the state machines.
    output->root = (RootMotion){0};
    output->has_root_motion = false;
    output->event_count = 0;
    uint32_t conditions = common_conditions(layers, setup, input);
    layers->striking = false;
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerStep step = {layers, setup, input, output, layer, &layers->machines[layer], &control->slots[layer],
                                control};
        *step.slot = layer_slot_unset();
        change_state(&step, conditions);
        fill_slot(&step);
    }
    layers->was_ragdoll = input->is_ragdoll;
    memcpy(control->look_target, input->look_target, sizeof control->look_target);
    control->flags = choose_pose_flags(layers, setup->rig, input, control);
    if (input->facing.is_set || layers->steering.is_on) {
        aim_fill(layers, setup->rig, input, control);
        gait_finish(layers, input, uses_gait_phase(current_state(layers, KEEL_LAYER_LOCOMOTION)), control);
    }
    if (input->reaction || layers->reaction.state) {
        reaction_step(layers, setup, input, control, output);
    }
}

const char *layers_name(const Layers *layers, const Rig *rig, keel_layer layer) {
    uint32_t action = layers->machines[layer].action;
    bool is_custom = action >= FIRST_CUSTOM_ACTION && rig_action_clip(rig, action);
    return is_custom ? rig_action_name(rig, action) : current_state(layers, layer)->name;
}

bool layers_check(const Layers *layers, const Rig *rig) {
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const LayerMachine *machine = &layers->machines[layer];
        if (machine->state >= state_tables[layer].state_count || !rig_action_clip(rig, machine->action)) {
            return FAIL("layer %d is in a state or an action that does not exist", (int)layer);
        }
    }
    for (const ActionQueue *queue = layers->queues; queue < layers->queues + COUNT_OF(layers->queues); queue++) {
        if (queue->waiting && !rig_has_action(rig, KIND_ACTION, queue->waiting - 1)) {
            return FAIL("it waits to play an action that does not exist");
        }
    }
    if (layers->reaction.state && !rig_has_action(rig, KIND_REACTION, layers->reaction.action)) {
        return FAIL("its reaction does not exist");
    }
    return (rig_action_clip(rig, layers->strike_action) && layers->strike_blow < MAX_CLIP_EVENTS) ||
           FAIL("it strikes with an action that does not exist");
}

bool layers_getting_up(const Layers *layers) {
    uint32_t state = layers->machines[KEEL_LAYER_LOCOMOTION].state;
    return state == MOVE_GET_UP_FRONT || state == MOVE_GET_UP_BACK;
}
