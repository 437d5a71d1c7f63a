// Model-space actions: counter-rotates the chest, to cancel what other layers do to its ancestors.
#pragma once

#include "kernels/animation/fade.cl"
#include "kernels/animation/hierarchy.cl"

// One node's local rotation and scale, as this source alone would pose it.
INLINE Matrix sample_node(const global Skeleton *skeleton, const global Real *baked, const global Source *source,
                          uint node) {
    Vec zero = vec(0.0f, 0.0f, 0.0f);
    BonePose none = {zero, quat(zero, 0.0f), zero};
    BoneGroup bones = {baked + node / LANES, skeleton};
    union {
        BonePose pose;
        struct {
            float translation[3][LANES], rotation[4][LANES], scale[3][LANES];
        } lanes;
    } group = {accumulate_source(none, bones, source, 0, 1.0f)};
    uint lane = node % LANES;
    float(*q)[LANES] = group.lanes.rotation, (*s)[LANES] = group.lanes.scale;
    float4 rotation = (float4)(q[0][lane], q[1][lane], q[2][lane], q[3][lane]);
    float4 scale = (float4)(s[0][lane], s[1][lane], s[2][lane], 0);
    Matrix m = matrix_from_rotation(rotation_normalize(rotation), 1), scaled = {m.x * scale, m.y * scale, m.z * scale};
    return scaled;
}

INLINE bool has_model_space_action(const global Playback *playback) {
    return (playback->now[ACTION_LAYER].flags & (SLOT_MODEL_SPACE | SOURCE_ADDITIVE)) == SLOT_MODEL_SPACE;
}

// It runs after the fades, so the chest also holds while the hips fade from one gait to another.
CPU_OUTLINE void hold_chest(const global Skeleton *skeleton, const global uint *parents, const global Real *baked,
                            global Playback *playback, global Matrix *locals, float dt) {
    const global Source *action = &playback->now[ACTION_LAYER];
    float3 correction = 0;
    if (has_model_space_action(playback)) {
        Matrix intended = MATRIX_IDENTITY;
        for (uint node = parents[skeleton->chest]; node != NO_INDEX; node = parents[node]) {
            intended = matrix_multiply(sample_node(skeleton, baked, action, node), intended);
        }
        correction = mrp_between(compose_chain(locals, parents, parents[skeleton->chest]), intended) * action->weight;
    }
    if (playback->changed_layers >> ACTION_LAYER & 1) {
        vstore3(vload3(0, playback->chest_rotation) - correction, 0, playback->chest_offset);
        playback->chest_fade_left = playback->chest_fade_time = playback->blend_times[ACTION_LAYER];
    }
    playback->chest_fade_left = COUNT_DOWN(playback->chest_fade_left, dt);
    if (playback->chest_fade_left > 0) {
        correction +=
            vload3(0, playback->chest_offset) * smoothstep(0.0f, playback->chest_fade_time, playback->chest_fade_left);
    }
    vstore3(correction, 0, playback->chest_rotation);
    rotate_node(locals, parents, skeleton->chest, rotation_from_mrp(correction));
}
