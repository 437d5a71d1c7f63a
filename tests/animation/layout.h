// Every struct that the host and the pose kernels share, as a list of sizes and offsets that both can evaluate.
#ifndef TESTS_ANIMATION_LAYOUT_H
#define TESTS_ANIMATION_LAYOUT_H

#include "kernels/animation/ik/tables.h"
#include "kernels/animation/ragdoll/tables.h"
#include "kernels/animation/tables.h"

// clang-format off
#define LAYOUT(SIZE, FIELD) \
    SIZE(Placement) FIELD(Placement, position) FIELD(Placement, scale) FIELD(Placement, rotation) \
    FIELD(Placement, stretch) SIZE(LimbProbe) FIELD(LimbProbe, instance) FIELD(LimbProbe, hit) \
    SIZE(SlotClip) FIELD(SlotClip, index) FIELD(SlotClip, time) FIELD(SlotClip, rate) \
    SIZE(LayerSlot) FIELD(LayerSlot, clips) FIELD(LayerSlot, mix) FIELD(LayerSlot, weight) \
    FIELD(LayerSlot, blend_time) FIELD(LayerSlot, flags) FIELD(LayerSlot, start) \
    SIZE(PoseControl) FIELD(PoseControl, slots) FIELD(PoseControl, look_target) FIELD(PoseControl, flags) \
    SIZE(Skeleton) FIELD(Skeleton, node_count) FIELD(Skeleton, group_count) FIELD(Skeleton, first_parent) \
    FIELD(Skeleton, first_clip) FIELD(Skeleton, clip_count) FIELD(Skeleton, affinities) FIELD(Skeleton, weights) \
    FIELD(Skeleton, rest) FIELD(Skeleton, neck) FIELD(Skeleton, head) FIELD(Skeleton, up) FIELD(Skeleton, forward) \
    FIELD(Skeleton, gaze) FIELD(Skeleton, chest) \
    SIZE(BakedClip) FIELD(BakedClip, keys) FIELD(BakedClip, first_time) FIELD(BakedClip, key_count) \
    FIELD(BakedClip, ends_differ) FIELD(BakedClip, is_additive) \
    SIZE(Instance) FIELD(Instance, skeleton) FIELD(Instance, first_bone) FIELD(Instance, first_group) \
    FIELD(Source, flags) \
    SIZE(Cursor) FIELD(Cursor, clip) FIELD(Cursor, time) FIELD(Cursor, key) FIELD(Cursor, next_key) \
    FIELD(Cursor, alpha) FIELD(Cursor, speed) \
    SIZE(Source) FIELD(Source, cursors) FIELD(Source, mix) FIELD(Source, weight) FIELD(Source, start) \
    SIZE(Playback) FIELD(Playback, now) FIELD(Playback, before) FIELD(Playback, blend_times) \
    FIELD(Playback, changed_layers) FIELD(Playback, has_played) FIELD(Playback, is_fading) FIELD(Playback, fade_left) \
    FIELD(Playback, look_yaw) FIELD(Playback, look_pitch) FIELD(Playback, chest_rotation) FIELD(Playback, chest_fade_time) \
    FIELD(Playback, aim) FIELD(Skeleton, trunk) FIELD(PoseControl, side) FIELD(PoseControl, aim) \
    SIZE(Limb) FIELD(Limb, soles) FIELD(Limb, contacts) SIZE(LimbSet) FIELD(LimbSet, first_limb_bone) \
    SIZE(IkState) FIELD(IkState, position) FIELD(IkState, hands) \
    SIZE(Ragdoll) FIELD(Ragdoll, has_played) SIZE(RagdollBone) FIELD(RagdollBone, frame)
// clang-format on

#endif
