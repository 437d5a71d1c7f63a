#include "animation/gait.h"

#include "base/vector.h"

enum { GAIT_COUNT = 3 };

// The achieved speed can jump for a single tick, as on a stair, and a burst of playback or of mixing would be a pop.
// So the speed is eased, and the blend is eased again, which keeps its rate of change smooth too.
#define EASE_TIME 0.04f // seconds
#define SETTLED 1e-4f
#define FASTEST_BLEND 8.0f // gaits a second
#define SLOWEST_PLAYBACK 0.5f
#define FASTEST_PLAYBACK 2.0f

typedef struct Cycle {
    RigRole role;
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
    float speed = on_screen ? ease(layers->gait_speed, facts->ground_speed, facts->dt) : facts->ground_speed;
    float wanted = speed <= setup->jog_speed ? share_between(speed, setup->walk_speed, setup->jog_speed)
                                             : 1 + share_between(speed, setup->jog_speed, setup->run_speed);
    float blend = layers->gait_blend, step = FASTEST_BLEND * facts->dt;
    layers->gait_speed = speed;
    layers->gait_blend = on_screen ? glm_clamp(ease(blend, wanted, facts->dt), blend - step, blend + step) : wanted;
}

// The gait's own clip, else the nearest gait's.
static bool find_cycle(const LayerSetup *setup, int gait, Cycle *cycle) {
    static const RigRole choices[GAIT_COUNT][GAIT_COUNT] = {
        {ROLE_WALK, ROLE_JOG, ROLE_RUN}, {ROLE_JOG, ROLE_RUN, ROLE_WALK}, {ROLE_RUN, ROLE_JOG, ROLE_WALK}};
    const float speeds[GAIT_COUNT] = {setup->walk_speed, setup->jog_speed, setup->run_speed};
    for (int i = 0; i < GAIT_COUNT; i++) {
        const RigClip *clip = &setup->rig->roles[choices[gait][i]];
        if (clip->clip >= 0) {
            float duration = clip->end - clip->start;
            float speed = clip->speed > 0 ? clip->speed * setup->scale : speeds[gait];
            *cycle = (Cycle){choices[gait][i], duration, speed * duration};
            return true;
        }
    }
    return false;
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

void gait_play(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, LayerSlot *slot) {
    int slower = layers->gait_blend > 1;
    Cycle cycles[2];
    if (!find_cycle(setup, slower, &cycles[0]) || !find_cycle(setup, slower + 1, &cycles[1])) {
        return;
    }
    slot->mix = layers->gait_blend - (float)slower;
    slot->flags = SLOT_LOOPS;
    float rate = cadence(cycles, slot->mix, layers->gait_speed);
    layers->gait_phase = fraction(layers->gait_phase + rate * facts->dt);
    for (int i = 0; i < 2; i++) {
        float phase = fraction(layers->gait_phase + setup->rig->roles[cycles[i].role].phase);
        slot->clips[i] = (SlotClip){cycles[i].role, phase * cycles[i].duration, rate * cycles[i].duration};
    }
}
