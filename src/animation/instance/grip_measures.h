// What a two-handed grip needs to know of a model's skin.
#pragma once

#include "asset/rig/rig.h"

// Starts zeroed.
typedef struct GripMeasures {
    bool is_known;
    float palms[MAX_ARMS][3]; // the middle of each hand, in its bone's own space
    float trunk_depth;        // from the shoulders to the front of the chest or belly, in arm's lengths to the palm
} GripMeasures;

// Fills them in unless they are known. The rig has two arms. It fails only when out of memory.
bool grip_measures_take(GripMeasures *measures, const Model *model, const Rig *rig);
