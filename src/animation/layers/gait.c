// Blends the gaits' clips by speed and direction, synchronised on one phase.
#include "animation/layers/gait_mix.h"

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
    layers->steering.has_played = false;
}

// The cycles per second at which the blended stride matches the ground speed.
static float cadence(const GaitMix *mix, float speed) {
    float playback = mix->stride > 0 ? speed * mix->duration / mix->stride : 1;
    return mix->duration > 0 ? fminf(fmaxf(playback, MIN_PLAYBACK_RATE), MAX_PLAYBACK_RATE) / mix->duration : 0;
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

// Places one clip on the phase, which has just moved from `before` at `rate`, and adds its root motion.
static SlotClip play_cycle(const LayerStep *step, const GaitCycle *cycle, float before, float rate, bool is_first) {
    // In reverse, the clip is mirrored about the middle of the left foot's stance, so the same foot is down.
    float lead = cycle->is_reversed ? -cycle->clip->phase - 2 * cycle->gait->mid_stance : cycle->clip->phase;
    ClipSpan span = phase_span(step->layers, before, rate * step->input->dt, lead);
    if (cycle->clip->root_motion && step->input->root_tracks) {
        clip_add_root_motion(step, cycle->role, cycle->clip, span, cycle->weight, is_first);
    }
    return cycle->is_reversed ? (SlotClip){cycle->role, (1 - span.to) * cycle->duration, -rate * cycle->duration}
                              : (SlotClip){cycle->role, span.to * cycle->duration, rate * cycle->duration};
}

static float second_share(const GaitCycle pair[2]) {
    return pair[1].weight > 0 ? pair[1].weight / (pair[0].weight + pair[1].weight) : 0;
}

void gait_play(const LayerStep *step, const State *state) {
    Layers *layers = step->layers;
    GaitMix mix;
    if (!gait_mix_choose(step, state, &mix)) {
        return;
    }
    float rate = cadence(&mix, layers->gait_speed), before = layers->gait_phase, advance = rate * step->input->dt;
    layers->gait_phase = fraction(before + advance);
    const GaitCycle *dominant = mix.cycles;
    for (uint32_t i = 0; i < mix.count; i++) {
        LayerSlot *slot = i < 2 ? step->slot : &step->control->side;
        slot->clips[i % 2] = play_cycle(step, &mix.cycles[i], before, rate, i == 0);
        dominant = mix.cycles[i].weight > dominant->weight ? &mix.cycles[i] : dominant;
    }
    step->slot->mix = mix.count > 2 ? second_share(mix.cycles) : mix.cycles[1].weight;
    step->slot->flags = SLOT_LOOPS;
    if (mix.count > 2) {
        step->slot->flags |= SLOT_HAS_SIDE;
        step->control->side.mix = second_share(mix.cycles + 2);
        step->control->side.weight = mix.cycles[2].weight + mix.cycles[3].weight;
    }
    // The clips' own paths are neither reversed nor warped.
    if (layers->steering.is_on && mix.cycles[0].clip->root_motion && step->output->has_root_motion) {
        RootMotion *root = &step->output->root;
        float angle = layers->steering.front + layers->steering.angle, distance = mix.stride * advance;
        *root = (RootMotion){distance * sinf(angle), distance * cosf(angle), root->turn};
    }
    send_events(step, dominant->role, phase_span(layers, before, advance, -PASSING_PHASE));
}
