// Resolves a lane group of bones through the layers.
#pragma once

#include "kernels/animation/tables.h"
#include "kernels/compute/lane_math.cl"

typedef struct BonePose {
    Vec translation;
    Quat rotation;
    Vec scale;
} BonePose;

typedef struct BoneGroup {
    const global Real *baked; // moved along to this group's column
    const global Skeleton *skeleton;
} BoneGroup;

INLINE Real quat_dot(Quat a, Quat b) {
    return vec_dot(a.v, b.v) + a.w * b.w;
}

INLINE Quat quat_scale(Quat q, Real s) {
    return quat(vec_scale(q.v, s), q.w * s);
}

// The part of `uncovered` that a layer takes. A bone's own weight applies to the layer of its affinity.
INLINE Real layer_share(BoneGroup bones, const global Source *sources, int layer, Real uncovered) {
    Real affinity = bones.baked[bones.skeleton->affinities], weight = bones.baked[bones.skeleton->weights];
    Real allowed = affinity > (float)layer ? (Real)1.0f : affinity == (float)layer ? weight : (Real)0.0f;
    return uncovered * allowed * sources[layer].weight;
}

INLINE Real between_keys(const global Real *key, const global Real *next_key, uint place, float along) {
    return key[place] + (next_key[place] - key[place]) * along;
}

// Adds a share of the pose between two keys. A share of 0 adds exactly nothing, and 1 to nothing is exact too,
// so a bone never depends on what its neighbours in the group sample.
INLINE BonePose add_share(BonePose sum, BoneGroup bones, uint key, uint next_key, float along, Real share) {
    Real row[KEY_ROWS];
    UNROLL for (uint i = 0; i < KEY_ROWS; i++) {
        row[i] = between_keys(bones.baked + key, bones.baked + next_key, i * bones.skeleton->group_count, along);
    }
    Quat rotation = quat(vec(row[3], row[4], row[5]), row[6]);
    Real signed_share = quat_dot(sum.rotation, rotation) < 0.0f ? -share : share;
    sum.translation = vec_add_scaled(sum.translation, vec(row[0], row[1], row[2]), share);
    sum.rotation.v = vec_add_scaled(sum.rotation.v, rotation.v, signed_share);
    sum.rotation.w += rotation.w * signed_share;
    sum.scale = vec_add_scaled(sum.scale, vec(row[7], row[8], row[9]), share);
    return sum;
}

// The pose `ahead` seconds from the sources' times. It carries on along the same two keys, so that neither a step nor
// a loop's seam can pass for a velocity.
OUTLINE BonePose sample_layers(BoneGroup bones, const global Source *sources, float ahead) {
    Vec zero = vec(0.0f, 0.0f, 0.0f);
    BonePose sum = {zero, quat(zero, 0.0f), zero};
    Real uncovered = 1.0f;
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        Real share = layer_share(bones, sources, layer, uncovered);
        if (!any_lane(share > 0.0f)) {
            continue;
        }
        uncovered -= share;
        for (uint i = 0; i < 2; i++) {
            const global Cursor *cursor = &sources[layer].cursors[i];
            float part = i == 0 ? 1 - sources[layer].mix : sources[layer].mix;
            if (part > 0) {
                float along = cursor->along + cursor->speed * ahead;
                sum = add_share(sum, bones, cursor->key, cursor->next_key, along, share * part);
            }
        }
    }
    if (any_lane(uncovered > 0.0f)) {
        sum = add_share(sum, bones, bones.skeleton->rest, bones.skeleton->rest, 0, uncovered);
    }
    sum.rotation = quat_normalize(sum.rotation);
    return sum;
}
