// Decides what a press does to the action that is playing: leads on in a combo, cancels it, or waits.
#include "animation/layers/layers_internal.h"

// The part of the action that the last tick played, in fractions of it. A long tick cannot skip a window.
typedef struct Progress {
    float before, now;
    bool has_finished;
} Progress;

static bool is_open(ActionWindow window, Progress progress) {
    return progress.now >= window.from && progress.before < window.to;
}

static Progress progress_of(const Rig *rig, const LayerMachine *machine, const State *state, float dt) {
    float duration = state_duration(rig, machine, state), time = machine->time + TIME_TOLERANCE;
    return (Progress){(time - dt) / duration, time / duration, time >= duration};
}

static bool lets_in(const ActionCancel *cancel, uint32_t action) {
    for (uint32_t i = 0; i < cancel->action_count; i++) {
        if (cancel->actions[i] == action) {
            return true;
        }
    }
    return cancel->by_any_action;
}

static bool may_interrupt(const ActionRules *rules, const ActionQueue *queue, uint32_t pressed, Progress progress) {
    for (const ActionCancel *cancel = rules->cancels; cancel < rules->cancels + rules->cancel_count; cancel++) {
        if (is_open(cancel->window, progress) && lets_in(cancel, pressed)) {
            return true;
        }
    }
    // Mashing a combo's button must not cut its last blow short.
    return !rules->has_cancels && !(pressed == queue->button && (queue->is_in_combo || rules->combo_count));
}

// Steering does not cancel an action whose button is still down, which would only start it again.
static bool is_abandoned(const ActionRules *rules, const LayerInput *input, bool is_wanted, Progress progress) {
    for (const ActionCancel *cancel = rules->cancels; cancel < rules->cancels + rules->cancel_count; cancel++) {
        if (is_open(cancel->window, progress) &&
            ((cancel->by_jump && input->jump_pressed) || (cancel->by_move && input->steers && !is_wanted))) {
            return true;
        }
    }
    return false;
}

static ActionRequest start(ActionQueue *queue, uint32_t action, uint32_t button, bool is_in_combo) {
    *queue = (ActionQueue){.button = button, .is_in_combo = is_in_combo};
    return (ActionRequest){action, .starts = true};
}

// Returns an action to start, if the press has its turn.
static ActionRequest answer_press(const ActionRules *rules, ActionQueue *queue, uint32_t pressed, Progress progress) {
    bool is_early = false;
    for (const ActionCombo *combo = rules->combos; combo < rules->combos + rules->combo_count; combo++) {
        if (pressed != (combo->button == OWN_BUTTON ? queue->button : combo->button)) {
            continue;
        }
        if (is_open(combo->window, progress) || (progress.has_finished && combo->window.to == 1)) {
            return start(queue, combo->next, pressed, true);
        }
        is_early |= progress.now < combo->window.from;
    }
    return progress.has_finished || (!is_early && may_interrupt(rules, queue, pressed, progress))
               ? start(queue, pressed, pressed, false)
               : (ActionRequest){0};
}

static void buffer_press(const ActionRules *rules, ActionQueue *queue, const LayerInput *input, bool is_pressed) {
    queue->waited = queue->waiting && !is_pressed ? queue->waited + input->dt : 0;
    bool has_expired = rules->buffer > 0 && queue->waited > rules->buffer + TIME_TOLERANCE;
    queue->waiting = is_pressed ? input->action + 1 : has_expired ? 0 : queue->waiting;
}

ActionRequest combos_step(ActionQueue *queue, const LayerMachine *machine, const Rig *rig, const LayerInput *input,
                          keel_layer layer) {
    bool is_ours = (input->action_pressed || input->action_held) && rig_has_action(rig, KIND_ACTION, input->action) &&
                   rig_is_look_action(rig, input->action) == (layer == KEEL_LAYER_LOOK);
    const State *state = &state_tables[layer].states[machine->state];
    if (state->play != PLAY_ACTION) {
        *queue = (ActionQueue){0};
        return is_ours ? start(queue, input->action, input->action, false) : (ActionRequest){0};
    }
    const ActionRules *rules = rig_action_rules(rig, machine->action);
    Progress progress = progress_of(rig, machine, state, input->dt);
    bool is_held = is_ours && input->action_held;
    if (state_loops(rig, machine, state)) {
        progress.has_finished = !is_held || input->action != queue->button;
    }
    buffer_press(rules, queue, input, is_ours && input->action_pressed);
    ActionRequest request = {0};
    if (queue->waiting || (is_held && progress.has_finished)) {
        request = answer_press(rules, queue, queue->waiting ? queue->waiting - 1 : input->action, progress);
    }
    request.ends =
        !request.starts && (progress.has_finished || is_abandoned(rules, input, is_held || queue->waiting, progress));
    return request;
}

ActionLock layers_lock(const Layers *layers, const Rig *rig, const LayerInput *input) {
    ActionLock all = {0};
    for (keel_layer layer = KEEL_LAYER_ACTION; layer < LAYER_COUNT; layer++) {
        const LayerMachine *machine = &layers->machines[layer];
        const State *state = &state_tables[layer].states[machine->state];
        ActionQueue queue = layers->queues[layer - KEEL_LAYER_ACTION];
        ActionRequest request = combos_step(&queue, machine, rig, input, layer);
        if (!request.starts && (request.ends || state->play != PLAY_ACTION)) {
            continue;
        }
        const ActionLock *lock = &rig_action_rules(rig, request.starts ? request.action : machine->action)->lock;
        float now = request.starts ? 0 : progress_of(rig, machine, state, input->dt).now;
        if (now >= lock->window.from && (now < lock->window.to || lock->window.to == 1)) {
            all.slowing = lock->slowing > all.slowing ? lock->slowing : all.slowing;
            all.stops_turning |= lock->stops_turning;
            all.stops_jumping |= lock->stops_jumping;
        }
    }
    return all;
}
