// The idle and locomotion states that a character file adds, and that a game chooses.
#include "animation/layers/layers_internal.h"
#include "base/vector.h"

#include <string.h>

// The actual speed can spike for one tick, so the playback rate is smoothed over this many seconds.
#define SMOOTHING_TIME 0.04f
#define MAX_PLAYBACK_RATE 4.0f

static ActionKind kind_on(keel_layer layer) {
    return layer == KEEL_LAYER_IDLE ? KIND_IDLE_STATE : KIND_LOCOMOTION_STATE;
}

bool own_state_find(const Rig *rig, keel_layer layer, const char *name, uint32_t *state) {
    uint32_t found = !name ? 0
                     : layer == KEEL_LAYER_LOCOMOTION && strcmp(name, "none") == 0
                         ? OWN_STATE_UNSET
                         : rig_find_action(rig, kind_on(layer), name);
    *state = found == NO_INDEX ? *state : found;
    return found != NO_INDEX;
}

const char *own_state_name(const Rig *rig, uint32_t state) {
    return state == 0 ? NULL : state == OWN_STATE_UNSET ? "none" : rig_action_name(rig, state);
}

uint32_t own_state_conditions(const LayerStep *step) {
    uint32_t state = step->input->own_states[step->layer];
    if (state == 0 || (step->layer == KEEL_LAYER_LOCOMOTION && layers_getting_up(step->layers))) {
        return 0;
    }
    if (!rig_has_action(step->setup->rig, kind_on(step->layer), state)) {
        return state == OWN_STATE_UNSET ? IF_CHOSEN_UNSET : 0;
    }
    return state == step->machine->action ? IF_CHOSEN_AGAIN : IF_CHOSEN;
}

float own_state_rate(const LayerStep *step, const RigAction *state) {
    if (state->clip.speed <= 0 || !state->clip.loops || state->clip.root_motion) {
        return 1;
    }
    vec3s velocity = vec3_load(step->input->velocity);
    const float speeds[] = {[ALONG_ANY] = glms_vec3_norm(velocity),
                            [ALONG_FORWARD] = velocity.z,
                            [ALONG_UP] = velocity.y,
                            [ALONG_LEFT] = velocity.x};
    float wanted = glm_clamp(speeds[state->along] / (state->clip.speed * step->setup->scale), -MAX_PLAYBACK_RATE,
                             MAX_PLAYBACK_RATE);
    float *rate = &step->layers->own_rates[step->layer];
    float lag = (*rate - wanted) * SMOOTHING_TIME / (SMOOTHING_TIME + step->input->dt);
    *rate = fabsf(lag) < 1e-4f ? wanted : wanted + lag;
    return *rate;
}
