// The pose pipeline in plain C, one bone at a time, from the synthetic model's closed forms. It has no keys or look-at.
#pragma once

#include "tests/animation/synthetic_model.h"

typedef struct ReferenceFade {
    float offset[9], velocity[9];
    float elapsed, time;
} ReferenceFade;

// Starts zeroed.
typedef struct Reference {
    bool has_played;
    PoseControl before;
    ReferenceFade fades[MODEL_MAX_NODES];
} Reference;

void reference_tick(Reference *reference, const TestModel *synthetic, const PoseControl *control,
                    const Placement *placement, float dt, Affine *worlds);
