// Plays a state that has one clip.
#include "animation/step.h"
#include "base/vector.h"

// Seconds, for an action that has neither a duration nor a clip of any length.
#define DEFAULT_ACTION_TIME 0.5f
// A loop that a tick passes more often than this is as good as a held pose.
#define MOST_LAPS 64

// What the state would play if the model had every clip.
static const RigClip *own_clip(const Step *step, const State *state) {
    static const RigClip missing = {.clip = -1}; // a reloaded rig may have lost the action
    const Rig *rig = step->setup->rig;
    const RigClip *clip =
        state->play == PLAY_ACTION ? rig_action_clip(rig, step->machine->action) : &rig->roles[state->role];
    return clip ? clip : &missing;
}

float state_duration(const Step *step, const State *state) {
    if (state->play != PLAY_ACTION && state->play != PLAY_FITTED) {
        return state->duration;
    }
    const RigClip *clip = own_clip(step, state);
    return clip->duration > 0        ? clip->duration
           : state->duration > 0     ? state->duration
           : clip->end > clip->start ? clip->end - clip->start
                                     : DEFAULT_ACTION_TIME;
}

bool state_loops_while_held(const Step *step, const State *state) {
    return state->play == PLAY_ACTION && own_clip(step, state)->loops;
}

// A clock that runs once has passed all of its clip, the very end too, when it reaches `period`.
static float share_passed(float time, float period) {
    return time == 0 ? 0 : time + TIME_SLACK >= period ? INFINITY : time / period;
}

// Wrapping the clock itself, and keeping what rounding drops, keeps it precise for days.
static Span advance_clock(LayerMachine *machine, float dt, float period, bool loops) {
    float before = machine->time;
    double time = (double)before + machine->time_rest + dt;
    double laps = loops && period > 0 && time >= period ? floor(time / period) : 0;
    time -= laps * period;
    machine->time = (float)time;
    machine->time_rest = (float)(time - machine->time);
    if (loops && period > 0) {
        return (Span){before / period, machine->time / period, laps < MOST_LAPS ? (uint32_t)laps : MOST_LAPS};
    }
    return (Span){share_passed(before, period), share_passed(machine->time, period), 0};
}

void clip_move_root(const Step *step, uint32_t index, const RigClip *clip, Span span, float share, bool first) {
    LayerOutput *output = step->output;
    float length = clip->end - clip->start, scale = step->setup->scale * share;
    RootMove move = root_paths_move(step->facts->root_paths, index, fminf(span.from, 1) * length,
                                    fminf(span.to, 1) * length, span.laps);
    RootMove sum = first ? (RootMove){0} : output->root;
    output->root = (RootMove){sum.x + move.x * scale, sum.z + move.z * scale, sum.turn + move.turn * share};
    output->has_root_motion = true;
}

void clip_play(const Step *step, const State *state) {
    const Rig *rig = step->setup->rig;
    LayerMachine *machine = step->machine;
    bool is_own = state->play == PLAY_ACTION && machine->action >= FIRST_OWN_ACTION;
    uint32_t index = is_own ? ROLE_COUNT + machine->action - FIRST_OWN_ACTION : rig_stand_in(rig, state->role);
    const RigClip *clip = is_own ? own_clip(step, state) : &rig->roles[index];

    bool loops = state->play == PLAY_LOOP || state_loops_while_held(step, state);
    bool is_fitted = state->play == PLAY_ACTION || state->play == PLAY_FITTED;
    float length = clip->end - clip->start, period = is_fitted ? state_duration(step, state) : length;
    Span span = advance_clock(machine, step->facts->dt, period, loops);
    // A stand-in's events belong to its own state: a walk that stands in for a swim has no footsteps.
    if (is_own || index == state->role) {
        events_send(step, clip, span, index == ROLE_PUNCH);
    }
    if (clip->clip < 0) {
        return;
    }
    float rate = is_fitted ? length / period : 1;
    step->slot->clips[0] = (SlotClip){index, machine->time * rate, rate};
    if (state->play == PLAY_ENDING) {
        float time = fmaxf(length - state->duration, 0) + machine->time;
        step->slot->clips[0] = index == state->role ? (SlotClip){index, time, 1} : (SlotClip){index, 0, 0};
    } else if (clip->root_motion && step->facts->root_paths) {
        clip_move_root(step, index, clip, span, 1, true);
    }
    step->slot->flags = (loops ? SLOT_LOOPS : 0) | (clip->model_space ? SLOT_MODEL_SPACE : 0) |
                        (clip->whole_body || state->whole_body ? SLOT_WHOLE_BODY : 0);
}
