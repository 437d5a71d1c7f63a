// Chooses a gait's clips and their weights, for a speed and a direction of travel.
#pragma once

#include "animation/layers/layers_internal.h"

// One clip of a mix.
typedef struct GaitCycle {
    RigRole role;
    const RigClip *clip;
    const RigGait *gait;
    uint32_t bit; // its gait_bit
    bool is_reversed;
    float duration; // seconds
    float stride;   // metres
    float angle;    // of its travel
    float weight;
} GaitCycle;

typedef struct GaitMix {
    // The leading clips of the slower gait and of the faster one, and then the clip on one side of each.
    GaitCycle cycles[4];
    uint32_t count; // 2 or 4
    float duration, stride;
} GaitMix;

// Also advances the steering, and restarts the slot if the clips jump. False if the model has no clip for the gait.
bool gait_mix_choose(const LayerStep *step, const State *state, GaitMix *mix);
