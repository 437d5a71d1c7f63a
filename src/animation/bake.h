// Turns a model's tracks into whole poses on one shared timeline, which is what the blend kernel samples.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "base/vector.h"

typedef struct Bake {
    ARRAY(float) times;     // from the part's start; two equal times are a step
    ARRAY(Transform) poses; // for each time, one a node; no rotation changes sign from one to the next
    RootKey *path;          // one for each time, if the clip has root motion
    bool ends_differ;
} Bake;

// What a clip is baked for.
typedef struct BakeSubject {
    const Model *model;
    vec3s up, forward; // in model space
    int32_t root;      // as in SkeletonDef
} BakeSubject;

// Fills a zeroed bake, which must be freed even after a failure.
bool bake_clip(const BakeSubject *subject, const ClipDef *def, Bake *bake);
// Its last steps: takes out the travel that the definition asks for, and sees whether the ends meet.
bool bake_travel(const BakeSubject *subject, const ClipDef *def, Bake *bake);
void bake_free(Bake *bake);
