// Blends the walk, jog and run by speed, synchronised on one phase.
#include "animation/layers/layers_internal.h"

#include "base/vector.h"

// The actual speed can spike for one tick, as on a stair, which would pop the playback rate or the blend. So the speed
// is smoothed, and the blend is smoothed again, which also keeps its derivative continuous.
#define SMOOTHING_TIME 0.04f // seconds
#define SNAP_DISTANCE 1e-4f
#define MAX_BLEND_RATE 8.0f // of gait_blend, per second
#define MIN_PLAYBACK_RATE 0.5f
#define MAX_PLAYBACK_RATE 2.0f
// The passing pose: the legs are side by side, midway between footfalls.
#define PASSING_PHASE 0.25f

typedef struct GaitCycle {
    RigRole role;
    const RigClip *clip;
    float duration; // seconds
    float stride;   // metres
} GaitCycle;

static float inverse_lerp(float value, float low, float high) {
    return value >= high ? 1 : value > low ? (value - low) / (high - low) : 0;
}

static float smooth(float value, float wanted, float dt) {
    return fabsf(value - wanted) < SNAP_DISTANCE ? wanted
                                                 : wanted + (value - wanted) * SMOOTHING_TIME / (SMOOTHING_TIME + dt);
}

void gait_update_speed(Layers *layers, const LayerSetup *setup, const LayerInput *input, bool is_playing) {
    float speed = input->ground_speed;
    if (input->root_tracks && setup->rig->roles[rig_fallback_role(setup->rig, ROLE_WALK)].root_motion) {
        speed = input->wanted_speed > 0 ? input->wanted_speed : setup->walk_speed;
    }
    speed = is_playing ? smooth(layers->gait_speed, speed, input->dt) : speed;
    float wanted = speed <= setup->jog_speed ? inverse_lerp(speed, setup->walk_speed, setup->jog_speed)
                                             : 1 + inverse_lerp(speed, setup->jog_speed, setup->run_speed);
    float blend = layers->gait_blend, step = MAX_BLEND_RATE * input->dt;
    layers->gait_speed = speed;
    layers->gait_blend = is_playing ? glm_clamp(smooth(blend, wanted, input->dt), blend - step, blend + step) : wanted;
}

void gait_start(Layers *layers, bool from_idle) {
    // After a landing, the cycle starts on a footfall.
    layers->gait_phase = from_idle ? PASSING_PHASE : 0;
    layers->gait_event_role = ROLE_COUNT;
}

// The gait's clip or its fallback. `default_speed` is used if the clip's own speed is unknown.
static GaitCycle find_cycle(const LayerStep *step, RigRole gait, float default_speed) {
    RigRole role = rig_fallback_role(step->setup->rig, gait);
    const RigClip *clip = &step->setup->rig->roles[role];
    float duration = clip->end - clip->start;
    float stride = clip->speed > 0 ? clip->speed * step->setup->scale * duration : default_speed * duration;
    if (clip->root_motion && step->input->root_tracks) {
        RootMotion motion = root_motion_between(step->input->root_tracks, role, 0, duration, 0);
        stride = hypotf(motion.x, motion.z) * step->setup->scale;
    }
    return (GaitCycle){role, clip, duration, stride};
}

// The cycles per second at which the blended stride matches the ground speed.
static float cadence(const GaitCycle cycles[2], float mix, float speed) {
    float duration = glm_lerp(cycles[0].duration, cycles[1].duration, mix);
    float stride = glm_lerp(cycles[0].stride, cycles[1].stride, mix);
    float playback = stride > 0 ? speed * duration / stride : 1;
    return duration > 0 ? fminf(fmaxf(playback, MIN_PLAYBACK_RATE), MAX_PLAYBACK_RATE) / duration : 0;
}

static float fraction(float value) {
    return value - floorf(value);
}

// The span that this tick covers, offset by `lead`. The gait phase has just moved from `before` by `advance`.
static ClipSpan phase_span(const Layers *layers, float before, float advance, float lead) {
    float from = fraction(before + lead), to = fraction(layers->gait_phase + lead);
    return (ClipSpan){from, to, (uint32_t)fminf(fmaxf(from + advance - to + 0.5f, 0), MAX_LAYER_EVENTS)};
}

// Blended clips have the same event at slightly different phases, so switching clips near it would skip or repeat it.
// So one clip sends the events of each whole stride, from one passing pose to the next.
static void send_events(const LayerStep *step, RigRole dominant, ClipSpan span) {
    Layers *layers = step->layers;
    const RigClip *roles = step->setup->rig->roles;
    if (layers->gait_event_role < ROLE_COUNT && span.wraps > 0) {
        events_send_stride(step, &roles[layers->gait_event_role], (ClipSpan){span.from, INFINITY, 0}, PASSING_PHASE);
        span = (ClipSpan){0, span.to, span.wraps - 1};
        layers->gait_event_role = dominant;
    }
    layers->gait_event_role = layers->gait_event_role < ROLE_COUNT ? layers->gait_event_role : dominant;
    events_send_stride(step, &roles[layers->gait_event_role], span, PASSING_PHASE);
}

void gait_play(const LayerStep *step, const State *state) {
    Layers *layers = step->layers;
    const float speeds[] = {step->setup->walk_speed, step->setup->jog_speed, step->setup->run_speed};
    bool mixes = state->play == PLAY_GAIT;
    int slower = mixes && layers->gait_blend > 1;
    GaitCycle cycles[2];
    cycles[0] = find_cycle(step, mixes ? (RigRole)(ROLE_WALK + slower) : state->role, speeds[slower]);
    cycles[1] = mixes ? find_cycle(step, (RigRole)(ROLE_JOG + slower), speeds[slower + 1]) : cycles[0];
    if (cycles[0].clip->clip < 0) {
        return;
    }
    float mix = mixes ? layers->gait_blend - (float)slower : 0;
    float rate = cadence(cycles, mix, layers->gait_speed), before = layers->gait_phase,
          advance = rate * step->input->dt;
    layers->gait_phase = fraction(before + advance);
    step->slot->mix = mix;
    step->slot->flags = SLOT_LOOPS;
    for (int i = 0; i < 2; i++) {
        const GaitCycle *cycle = &cycles[i];
        ClipSpan span = phase_span(layers, before, advance, cycle->clip->phase);
        step->slot->clips[i] = (SlotClip){cycle->role, span.to * cycle->duration, rate * cycle->duration};
        if (cycle->clip->root_motion && step->input->root_tracks) {
            clip_add_root_motion(step, cycle->role, cycle->clip, span, i ? mix : 1 - mix, i == 0);
        }
    }
    send_events(step, cycles[mix > 0.5f].role, phase_span(layers, before, advance, -PASSING_PHASE));
}
