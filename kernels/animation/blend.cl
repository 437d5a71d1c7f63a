// The blend step, once per lane group of bones: blends the layers, runs the fades and writes local matrices.
#pragma once

#include "kernels/animation/fade.cl"

// Writes one row of each lane's matrix, for the first `count` lanes.
INLINE void store_row(global float4 *row, uint count, Vec linear, Real translation) {
#if LANES == 8
    float8 pairs[4];
    transpose_quads(linear.x, linear.y, linear.z, translation, pairs);
    UNROLL for (uint lane = 0; lane < 8; lane++) {
        if (lane < count) {
            row[3 * lane] = lane < 4 ? pairs[lane % 4].lo : pairs[lane % 4].hi;
        }
    }
#else
    (void)count;
    *row = (float4)(linear.x, linear.y, linear.z, translation);
#endif
}

INLINE void store_matrices(global float4 *rows, uint count, BonePose pose) {
    Vec v = pose.rotation.v, twice = vec_add(v, v);
    Vec squares = vec_mul(twice, v), spin = vec_scale(twice, pose.rotation.w);
    Real xy = twice.x * v.y, xz = twice.x * v.z, yz = twice.y * v.z;
    Vec top = vec(1.0f - squares.y - squares.z, xy - spin.z, xz + spin.y);
    Vec middle = vec(xy + spin.z, 1.0f - squares.x - squares.z, yz - spin.x);
    Vec bottom = vec(xz - spin.y, yz + spin.x, 1.0f - squares.x - squares.y);
    store_row(rows, count, vec_mul(top, pose.scale), pose.translation.x);
    store_row(rows + 1, count, vec_mul(middle, pose.scale), pose.translation.y);
    store_row(rows + 2, count, vec_mul(bottom, pose.scale), pose.translation.z);
}

// `fades` and `locals` point to the instance's own data.
INLINE void blend_group(const global Skeleton *skeleton, const global Real *baked, const global Playback *playback,
                        uint column, global Real *fades, global float4 *locals, float dt) {
    BoneGroup bones = {baked + column, skeleton};
    BonePose pose = sample_layers(bones, playback->now, 0);
    if (playback->is_fading) {
        BonePose faded = pose;
        run_fades(&faded, bones, playback, fades + column, dt);
        pose = faded;
    }
    uint count = skeleton->node_count - column * LANES;
    // With a constant count, a full group's stores need no per-lane test.
    if (count >= LANES) {
        store_matrices(locals + 3 * column * LANES, LANES, pose);
    } else {
        store_matrices(locals + 3 * column * LANES, count, pose);
    }
}
