// Samples and blends the layers for one lane group of bones.
#pragma once

#include "kernels/animation/tables.h"
#include "kernels/compute/lane_math.cl"

typedef struct BonePose {
    Vec translation;
    Quat rotation;
    Vec scale;
} BonePose;

typedef union KeyRows {
    Real rows[KEY_ROWS];
    BonePose pose;
} KeyRows;

typedef struct BoneGroup {
    const global Real *baked; // offset to this group's column
    const global Skeleton *skeleton;
} BoneGroup;

INLINE Real quat_dot(Quat a, Quat b) {
    return vec_dot(a.v, b.v) + a.w * b.w;
}

INLINE Quat quat_scale(Quat q, Real s) {
    return quat(vec_scale(q.v, s), q.w * s);
}

// The layer's weight on each bone. A bone's own weight applies only to the layer that equals its affinity.
INLINE Real layer_weight(BoneGroup bones, const global Source *sources, int layer) {
    Real affinity = bones.baked[bones.skeleton->affinities], weight = bones.baked[bones.skeleton->weights];
    Real allowed = affinity > (float)layer ? (Real)1.0f : affinity == (float)layer ? weight : (Real)0.0f;
    return (sources[layer].flags & SLOT_WHOLE_BODY ? (Real)1.0f : allowed) * sources[layer].weight;
}

// The layer's share of each bone: its weight times what higher layers left `uncovered`. Additive layers cover nothing.
INLINE Real take_share(BoneGroup bones, const global Source *sources, int layer, Real *uncovered) {
    Real share = layer_weight(bones, sources, layer);
    if (!(sources[layer].flags & SOURCE_ADDITIVE)) {
        share *= *uncovered;
        *uncovered -= share;
    }
    return share;
}

// Accumulates a weighted pose between two keys. A weight of 0 adds exactly nothing, and a weight of 1 on an empty sum
// is exact, so a bone's result never depends on what the other lanes sample.
INLINE BonePose accumulate_keys(BonePose sum, BoneGroup bones, uint key, uint next_key, float alpha, Real share) {
    KeyRows sample;
    UNROLL for (uint i = 0; i < KEY_ROWS; i++) {
        uint row = i * bones.skeleton->group_count;
        Real from = (bones.baked + key)[row];
        sample.rows[i] = from + ((bones.baked + next_key)[row] - from) * alpha;
    }
    Quat rotation = sample.pose.rotation;
    Real signed_share = quat_dot(sum.rotation, rotation) < 0.0f ? -share : share;
    sum.translation = vec_add_scaled(sum.translation, sample.pose.translation, share);
    sum.rotation.v = vec_add_scaled(sum.rotation.v, rotation.v, signed_share);
    sum.rotation.w += rotation.w * signed_share;
    sum.scale = vec_add_scaled(sum.scale, sample.pose.scale, share);
    return sum;
}

INLINE BonePose accumulate_source(BonePose sum, BoneGroup bones, const global Source *source, float ahead, Real share) {
    for (uint i = 0; i < 2; i++) {
        const global Cursor *cursor = &source->cursors[i];
        float part = i == 0 ? 1 - source->mix : source->mix;
        if (part > 0) {
            float alpha = cursor->alpha + cursor->speed * ahead;
            sum = accumulate_keys(sum, bones, cursor->key, cursor->next_key, alpha, share * part);
        }
    }
    return sum;
}

// The share of a layer that its side clips take.
INLINE float side_share(const global Source *sources, int layer) {
    return layer == LOCOMOTION_LAYER ? sources[SIDE_SOURCE].weight : 0;
}

// Applies the additive layers. Their keys are a translation, a rotation in the bone's space and a scale factor.
CPU_OUTLINE BonePose apply_additive_layers(BonePose pose, BoneGroup bones, const global Source *sources, float ahead) {
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (sources[layer].flags & SOURCE_ADDITIVE) {
            Real share = layer_weight(bones, sources, layer), rest = 1.0f - share;
            Vec zero = vec(0.0f, 0.0f, 0.0f);
            BonePose none = {zero, quat(zero, rest), vec(rest, rest, rest)};
            BonePose change = accumulate_source(none, bones, &sources[layer], ahead, share);
            pose.translation = vec_add(pose.translation, change.translation);
            pose.rotation = quat_mul(pose.rotation, change.rotation);
            pose.scale = vec_mul(pose.scale, change.scale);
        }
    }
    return pose;
}

// The blended pose `ahead` seconds after the sources' times. It extrapolates along the current two keys, so that a step
// or a loop's seam is never mistaken for velocity.
INLINE BonePose sample_layers(BoneGroup bones, const global Source *sources, float ahead) {
    Vec zero = vec(0.0f, 0.0f, 0.0f);
    BonePose sum = {zero, quat(zero, 0.0f), zero};
    Real uncovered = 1.0f;
    bool adds = false;
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        if (sources[layer].flags & SOURCE_ADDITIVE) {
            adds = true;
        } else if (sources[layer].weight > 0) {
            Real share = take_share(bones, sources, layer, &uncovered);
            if (any_lane(share > 0.0f)) {
                float side = side_share(sources, layer);
                // A loop, because a second copy would grow the kernel and a call would push `sum` out of registers.
                for (int i = 0; i <= (side > 0); i++) {
                    sum = accumulate_source(sum, bones, &sources[i ? SIDE_SOURCE : layer], ahead,
                                            share * (i ? side : 1 - side));
                }
            }
        }
    }
    if (any_lane(uncovered > 0.0f)) {
        sum = accumulate_keys(sum, bones, bones.skeleton->rest, bones.skeleton->rest, 0, uncovered);
    }
    if (adds) {
        sum = apply_additive_layers(sum, bones, sources, ahead);
    }
    sum.rotation = quat_normalize(sum.rotation);
    return sum;
}

// An out-of-line copy for the fades, which keeps the kernel small.
CPU_OUTLINE BonePose sample_layers_outlined(BoneGroup bones, const global Source *sources, float ahead) {
    return sample_layers(bones, sources, ahead);
}
