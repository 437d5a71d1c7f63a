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

// How far a layer may drive each bone. A bone's own weight applies to the layer of its affinity.
INLINE Real layer_reach(BoneGroup bones, const global Source *sources, int layer) {
    Real affinity = bones.baked[bones.skeleton->affinities], weight = bones.baked[bones.skeleton->weights];
    Real allowed = affinity > (float)layer ? (Real)1.0f : affinity == (float)layer ? weight : (Real)0.0f;
    return (sources[layer].flags & SLOT_WHOLE_BODY ? (Real)1.0f : allowed) * sources[layer].weight;
}

// The layer's share of each bone, which it takes out of `uncovered` unless it is additive.
INLINE Real take_share(BoneGroup bones, const global Source *sources, int layer, Real *uncovered) {
    Real share = layer_reach(bones, sources, layer);
    if (!(sources[layer].flags & SOURCE_ADDS)) {
        share *= *uncovered;
        *uncovered -= share;
    }
    return share;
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

INLINE BonePose add_source(BonePose sum, BoneGroup bones, const global Source *source, float ahead, Real share) {
    for (uint i = 0; i < 2; i++) {
        const global Cursor *cursor = &source->cursors[i];
        float part = i == 0 ? 1 - source->mix : source->mix;
        if (part > 0) {
            float along = cursor->along + cursor->speed * ahead;
            sum = add_share(sum, bones, cursor->key, cursor->next_key, along, share * part);
        }
    }
    return sum;
}

// An additive clip's keys are differences: a move, a turn in the bone's own space, and a factor.
OUTLINE BonePose add_differences(BonePose pose, BoneGroup bones, const global Source *sources, float ahead) {
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (sources[layer].flags & SOURCE_ADDS) {
            Real share = layer_reach(bones, sources, layer), rest = 1.0f - share;
            Vec zero = vec(0.0f, 0.0f, 0.0f);
            BonePose none = {zero, quat(zero, rest), vec(rest, rest, rest)};
            BonePose change = add_source(none, bones, &sources[layer], ahead, share);
            pose.translation = vec_add(pose.translation, change.translation);
            pose.rotation = quat_mul(pose.rotation, change.rotation);
            pose.scale = vec_mul(pose.scale, change.scale);
        }
    }
    return pose;
}

// The pose `ahead` seconds from the sources' times. It carries on along the same two keys, so that neither a step nor
// a loop's seam can pass for a velocity.
INLINE BonePose sample_layers(BoneGroup bones, const global Source *sources, float ahead) {
    Vec zero = vec(0.0f, 0.0f, 0.0f);
    BonePose sum = {zero, quat(zero, 0.0f), zero};
    Real uncovered = 1.0f;
    bool adds = false;
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        if (sources[layer].flags & SOURCE_ADDS) {
            adds = true;
        } else if (sources[layer].weight > 0) {
            Real share = take_share(bones, sources, layer, &uncovered);
            if (any_lane(share > 0.0f)) {
                sum = add_source(sum, bones, &sources[layer], ahead, share);
            }
        }
    }
    if (any_lane(uncovered > 0.0f)) {
        sum = add_share(sum, bones, bones.skeleton->rest, bones.skeleton->rest, 0, uncovered);
    }
    if (adds) {
        sum = add_differences(sum, bones, sources, ahead);
    }
    sum.rotation = quat_normalize(sum.rotation);
    return sum;
}

// One copy for everything but the hot path.
OUTLINE BonePose sample_again(BoneGroup bones, const global Source *sources, float ahead) {
    return sample_layers(bones, sources, ahead);
}
