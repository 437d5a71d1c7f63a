// Clip baking: resamples a model's tracks into whole poses on one timeline, which the blend kernel samples.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "base/vector.h"

typedef struct BakedKeys {
    ARRAY(float) times;     // from ClipDef.start; two equal times are a step
    ARRAY(Transform) poses; // for each time, one per node; consecutive quaternions are in the same hemisphere
    ARRAY(float) weights;   // for each time, one per morph
    RootKey *path;          // one for each time, if the clip has root motion
    uint32_t node_count;
    bool ends_differ;
} BakedKeys;

// The skeleton that a clip is baked for.
typedef struct BakeTarget {
    const Model *model;
    vec3s up, forward; // in model space
    int32_t root;      // as in SkeletonDef
} BakeTarget;

// Fills a zeroed `bake`, which must be freed even after a failure.
bool bake_clip(const BakeTarget *target, const ClipDef *def, BakedKeys *bake);
// The second stage of bake_clip: removes travel as the definition asks, and sets `ends_differ`.
bool bake_travel(const BakeTarget *target, const ClipDef *def, BakedKeys *bake);
void bake_free(BakedKeys *bake);

static inline Transform *baked_pose(const BakedKeys *bake, uint32_t key) {
    return bake->poses.items + (size_t)key * bake->node_count;
}
