// Model-space actions: the chest takes back whatever the bones below it add to the action's own pose.
#pragma once

#include "kernels/animation/fade.cl"
#include "kernels/animation/hierarchy.cl"

#define ACTION_LAYER 2

// One node's matrix, without its translation, as a source alone would pose it.
INLINE Matrix sample_node(const global Skeleton *skeleton, const global Real *baked, const global Source *source,
                          uint node) {
    Vec zero = vec(0.0f, 0.0f, 0.0f);
    BonePose none = {zero, quat(zero, 0.0f), zero};
    BoneGroup bones = {baked + node / LANES, skeleton};
    union {
        BonePose pose;
        float rows[KEY_ROWS][LANES];
    } group = {add_source(none, bones, source, 0, 1.0f)};
    uint lane = node % LANES;
    float4 rotation = (float4)(group.rows[3][lane], group.rows[4][lane], group.rows[5][lane], group.rows[6][lane]);
    float4 scale = (float4)(group.rows[7][lane], group.rows[8][lane], group.rows[9][lane], 0);
    Matrix m = matrix_from_rotation(rotation_normalize(rotation), 1), scaled = {m.x * scale, m.y * scale, m.z * scale};
    return scaled;
}

INLINE bool wants_steady_chest(const global Playback *playback) {
    return (playback->now[ACTION_LAYER].flags & (SLOT_MODEL_SPACE | SOURCE_ADDS)) == SLOT_MODEL_SPACE;
}

// It works on the faded pose, so the chest also holds while the hips fade from one gait to another.
OUTLINE void steady_chest(const global Skeleton *skeleton, const global uint *parents, const global Real *baked,
                          global Playback *playback, global Matrix *locals, float dt) {
    const global Source *action = &playback->now[ACTION_LAYER];
    float3 turn = 0;
    if (wants_steady_chest(playback)) {
        Matrix meant = MATRIX_IDENTITY;
        for (uint node = parents[skeleton->chest]; node != NO_INDEX; node = parents[node]) {
            meant = matrix_multiply(sample_node(skeleton, baked, action, node), meant);
        }
        turn = turn_between(compose_chain(locals, parents, parents[skeleton->chest]), meant) * action->weight;
    }
    if (playback->changed_layers >> ACTION_LAYER & 1) {
        vstore3(vload3(0, playback->steady_turn) - turn, 0, playback->steady_offset);
        playback->steady_left = playback->steady_time = playback->blend_times[ACTION_LAYER];
    }
    playback->steady_left = COUNT_DOWN(playback->steady_left, dt);
    if (playback->steady_left > 0) {
        turn += vload3(0, playback->steady_offset) * smoothstep(0.0f, playback->steady_time, playback->steady_left);
    }
    vstore3(turn, 0, playback->steady_turn);
    turn_node(locals, parents, skeleton->chest, rotation_from_turn(turn));
}
