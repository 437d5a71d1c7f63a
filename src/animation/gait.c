// Mixes the walk, jog and run by speed, on one phase.
#include "animation/step.h"

#include "base/vector.h"

// The achieved speed can jump for a single tick, as on a stair, and a burst of playback or of mixing would be a pop.
// So the speed is eased, and the blend is eased again, which keeps its rate of change smooth too.
#define EASE_TIME 0.04f // seconds
#define SETTLED 1e-4f
#define FASTEST_BLEND 8.0f // gaits a second
#define SLOWEST_PLAYBACK 0.5f
#define FASTEST_PLAYBACK 2.0f
// The legs are side by side here, as far as can be from a footfall.
#define PASSING_PHASE 0.25f

typedef struct Cycle {
    RigRole role;
    const RigClip *clip;
    float duration; // seconds
    float stride;   // metres
} Cycle;

static float share_between(float value, float low, float high) {
    return value >= high ? 1 : value > low ? (value - low) / (high - low) : 0;
}

static float ease(float value, float wanted, float dt) {
    return fabsf(value - wanted) < SETTLED ? wanted : wanted + (value - wanted) * EASE_TIME / (EASE_TIME + dt);
}

void gait_follow_speed(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, bool on_screen) {
    float speed = facts->ground_speed;
    if (facts->root_paths && setup->rig->roles[rig_stand_in(setup->rig, ROLE_WALK)].root_motion) {
        speed = facts->wanted_speed > 0 ? facts->wanted_speed : setup->walk_speed;
    }
    speed = on_screen ? ease(layers->gait_speed, speed, facts->dt) : speed;
    float wanted = speed <= setup->jog_speed ? share_between(speed, setup->walk_speed, setup->jog_speed)
                                             : 1 + share_between(speed, setup->jog_speed, setup->run_speed);
    float blend = layers->gait_blend, step = FASTEST_BLEND * facts->dt;
    layers->gait_speed = speed;
    layers->gait_blend = on_screen ? glm_clamp(ease(blend, wanted, facts->dt), blend - step, blend + step) : wanted;
}

void gait_start(Layers *layers, bool from_a_stand) {
    // From the air it starts on a footfall.
    layers->gait_phase = from_a_stand ? PASSING_PHASE : 0;
    layers->gait_voice = ROLE_COUNT;
}

// The gait's own clip, else the nearest gait's. `usual_speed` serves where the clip's own is unknown.
static Cycle find_cycle(const Step *step, RigRole gait, float usual_speed) {
    RigRole role = rig_stand_in(step->setup->rig, gait);
    const RigClip *clip = &step->setup->rig->roles[role];
    float duration = clip->end - clip->start;
    float stride = clip->speed > 0 ? clip->speed * step->setup->scale * duration : usual_speed * duration;
    if (clip->root_motion && step->facts->root_paths) {
        RootMove lap = root_paths_move(step->facts->root_paths, role, 0, duration, 0);
        stride = hypotf(lap.x, lap.z) * step->setup->scale;
    }
    return (Cycle){role, clip, duration, stride};
}

// Cycles a second at which the mixed stride covers the ground.
static float cadence(const Cycle cycles[2], float mix, float speed) {
    float duration = glm_lerp(cycles[0].duration, cycles[1].duration, mix);
    float stride = glm_lerp(cycles[0].stride, cycles[1].stride, mix);
    float playback = stride > 0 ? speed * duration / stride : 1;
    return duration > 0 ? fminf(fmaxf(playback, SLOWEST_PLAYBACK), FASTEST_PLAYBACK) / duration : 0;
}

static float fraction(float value) {
    return value - floorf(value);
}

// The span of a clock that runs `lead` ahead of the phase, which has gone `advance` on from `before`.
static Span span_ahead(const Layers *layers, float before, float advance, float lead) {
    float from = fraction(before + lead), to = fraction(layers->gait_phase + lead);
    return (Span){from, to, (uint32_t)fminf(fmaxf(from + advance - to + 0.5f, 0), MAX_LAYER_EVENTS)};
}

// Mixed clips put one event at slightly different phases, so changing between them near it would skip or repeat it.
// So one clip speaks for each whole stride, from one passing of the legs to the next.
static void send_events(const Step *step, RigRole strongest, Span span) {
    Layers *layers = step->layers;
    const RigClip *roles = step->setup->rig->roles;
    if (layers->gait_voice < ROLE_COUNT && span.laps > 0) {
        events_send_stride(step, &roles[layers->gait_voice], (Span){span.from, INFINITY, 0}, PASSING_PHASE);
        span = (Span){0, span.to, span.laps - 1};
        layers->gait_voice = strongest;
    }
    layers->gait_voice = layers->gait_voice < ROLE_COUNT ? layers->gait_voice : strongest;
    events_send_stride(step, &roles[layers->gait_voice], span, PASSING_PHASE);
}

void gait_play(const Step *step, const State *state) {
    Layers *layers = step->layers;
    const float speeds[] = {step->setup->walk_speed, step->setup->jog_speed, step->setup->run_speed};
    bool mixes = state->play == PLAY_GAIT;
    int slower = mixes && layers->gait_blend > 1;
    Cycle cycles[2];
    cycles[0] = find_cycle(step, mixes ? (RigRole)(ROLE_WALK + slower) : state->role, speeds[slower]);
    cycles[1] = mixes ? find_cycle(step, (RigRole)(ROLE_JOG + slower), speeds[slower + 1]) : cycles[0];
    if (cycles[0].clip->clip < 0) {
        return;
    }
    float mix = mixes ? layers->gait_blend - (float)slower : 0;
    float rate = cadence(cycles, mix, layers->gait_speed), before = layers->gait_phase,
          advance = rate * step->facts->dt;
    layers->gait_phase = fraction(before + advance);
    step->slot->mix = mix;
    step->slot->flags = SLOT_LOOPS;
    for (int i = 0; i < 2; i++) {
        const Cycle *cycle = &cycles[i];
        Span span = span_ahead(layers, before, advance, cycle->clip->phase);
        step->slot->clips[i] = (SlotClip){cycle->role, span.to * cycle->duration, rate * cycle->duration};
        if (cycle->clip->root_motion && step->facts->root_paths) {
            clip_move_root(step, cycle->role, cycle->clip, span, i ? mix : 1 - mix, i == 0);
        }
    }
    send_events(step, cycles[mix > 0.5f].role, span_ahead(layers, before, advance, -PASSING_PHASE));
}
