// Turns a model's tracks into whole poses on one shared timeline, which is what the blend kernel samples.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"

typedef struct Bake {
    ARRAY(float) times;     // from the part's start; two equal times are a step
    ARRAY(Transform) poses; // for each time, one a node; no rotation changes sign from one to the next
    bool ends_differ;
} Bake;

// Fills a zeroed bake, which must be freed even after a failure. `up` is in model space.
bool bake_clip(const Model *model, const ClipDef *def, const float up[3], Bake *bake);
void bake_free(Bake *bake);
