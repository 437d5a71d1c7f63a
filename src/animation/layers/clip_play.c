// Plays a state that has one clip.
#include "animation/layers/layers_internal.h"
#include "base/vector.h"

// Seconds, for an action that has neither a duration nor a clip of any length.
#define DEFAULT_ACTION_TIME 0.5f
// Limits the work for a very short loop, which looks like a held pose anyway.
#define MAX_WRAPS 64

static bool plays_by_number(const State *state) {
    return state->play == PLAY_ACTION || state->play == PLAY_OWN;
}

// The state's own clip, before any fallback.
static const RigClip *state_clip(const Rig *rig, const LayerMachine *machine, const State *state) {
    static const RigClip missing = {.clip = -1}; // a reloaded rig may have lost the action
    const RigClip *clip = plays_by_number(state) ? rig_action_clip(rig, machine->action) : &rig->roles[state->role];
    return clip ? clip : &missing;
}

float state_duration(const Rig *rig, const LayerMachine *machine, const State *state) {
    if (state->play != PLAY_ACTION && state->play != PLAY_FITTED) {
        return state->duration;
    }
    const RigClip *clip = state_clip(rig, machine, state);
    return clip->duration > 0        ? clip->duration
           : state->duration > 0     ? state->duration
           : clip->end > clip->start ? clip->end - clip->start
                                     : DEFAULT_ACTION_TIME;
}

bool state_loops(const Rig *rig, const LayerMachine *machine, const State *state) {
    return state->play == PLAY_LOOP || (plays_by_number(state) && state_clip(rig, machine, state)->loops);
}

// The fraction of a one-shot clip that has played; infinite at the end, so that the last frame's events are sent.
static float fraction_played(float time, float period) {
    return time == 0 ? 0 : time + TIME_TOLERANCE >= period ? INFINITY : time / period;
}

// Wrapping the time, and carrying its rounding error, keeps a loop precise for days. A loop may run backwards, and
// passes the same events.
static ClipSpan advance_clock(LayerMachine *machine, float dt, float period, bool loops) {
    float before = machine->time;
    double time = (double)before + machine->time_error + dt;
    double wraps = loops && period > 0 && (time >= period || (time < 0 && dt < 0)) ? floor(time / period) : 0;
    time -= wraps * period;
    machine->time = (float)time;
    machine->time_error = (float)(time - machine->time);
    if (loops && period > 0) {
        uint32_t count = (uint32_t)fmin(fabs(wraps), MAX_WRAPS);
        return dt < 0 ? (ClipSpan){machine->time / period, before / period, count}
                      : (ClipSpan){before / period, machine->time / period, count};
    }
    return (ClipSpan){fraction_played(before, period), fraction_played(machine->time, period), 0};
}

void clip_add_root_motion(const LayerStep *step, uint32_t index, const RigClip *clip, ClipSpan span, float weight,
                          bool first) {
    LayerOutput *output = step->output;
    float length = clip->end - clip->start, scale = step->setup->scale * weight;
    RootMotion move = root_motion_between(step->input->root_tracks, index, fminf(span.from, 1) * length,
                                          fminf(span.to, 1) * length, span.wraps);
    RootMotion sum = first ? (RootMotion){0} : output->root;
    output->root = (RootMotion){sum.x + move.x * scale, sum.z + move.z * scale, sum.turn + move.turn * weight};
    output->has_root_motion = true;
}

void clip_play(const LayerStep *step, const State *state) {
    const Rig *rig = step->setup->rig;
    LayerMachine *machine = step->machine;
    bool is_custom = plays_by_number(state) && machine->action >= FIRST_CUSTOM_ACTION;
    uint32_t index =
        is_custom ? ROLE_COUNT + machine->action - FIRST_CUSTOM_ACTION : rig_fallback_role(rig, state->role);
    const RigClip *clip = is_custom ? state_clip(rig, machine, state) : &rig->roles[index];

    bool loops = state_loops(rig, machine, state);
    bool is_fitted = state->play == PLAY_ACTION || state->play == PLAY_FITTED;
    float length = clip->end - clip->start, period = is_fitted ? state_duration(rig, machine, state) : length;
    bool is_own = state->play == PLAY_OWN && is_custom && clip->clip >= 0;
    float pace = is_own ? own_state_rate(step, &rig->actions[machine->action - FIRST_CUSTOM_ACTION]) : 1;
    ClipSpan span = advance_clock(machine, step->input->dt * pace, period, loops);
    // A fallback clip sends no events: a walk that plays in place of a swim has no footsteps.
    if (is_custom || index == state->role) {
        events_send(step, clip, span, index == ROLE_PUNCH);
    }
    if (clip->clip < 0) {
        return;
    }
    float rate = is_fitted ? length / period : 1;
    step->slot->clips[0] = (SlotClip){index, machine->time * rate, rate * pace};
    if (state->play == PLAY_ENDING) {
        float time = fmaxf(length - state->duration, 0) + machine->time;
        step->slot->clips[0] = index == state->role ? (SlotClip){index, time, 1} : (SlotClip){index, 0, 0};
    } else if (clip->root_motion && step->input->root_tracks) {
        clip_add_root_motion(step, index, clip, span, 1, true);
    }
    step->slot->flags = (loops ? SLOT_LOOPS : 0) | (clip->model_space ? SLOT_MODEL_SPACE : 0) |
                        (clip->whole_body || state->whole_body ? SLOT_WHOLE_BODY : 0);
}
