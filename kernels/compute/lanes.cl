// Hot kernels are written once over Real, which holds one item on a GPU and eight on a CPU device.
// A comparison gives a Mask; pick with `mask ? a : b`, which works lane by lane.
#pragma once

#include "kernels/compute/kernel.cl"

#if LANES == 8
typedef float8 Real;
typedef int8 Mask;
typedef uint8 Index;
#define as_real as_float8
#define as_index as_uint8
#define to_real convert_float8
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))

#define lane_bits eight_bits
#else
typedef float Real;
typedef int Mask;
typedef uint Index;
#define as_real as_float
#define as_index as_uint
#define to_real convert_float
#define LANE_NUMBERS 0U

#define lane_bits(mask) (uint)((mask) != 0)
#endif

INLINE bool any_lane(Mask mask) {
    return lane_bits(mask) != 0;
}

#define FOR_EACH_LANE(lane) for (uint lane = 0; lane < LANES; lane++)

// One Index, readable lane by lane.
typedef union Indices {
    Index all;
    uint lane[LANES];
} Indices;

// Unlike fmin and fmax these make no promise about NaN, which makes each a single instruction.
INLINE Real least(Real a, Real b) {
    return a < b ? a : b;
}

INLINE Real most(Real a, Real b) {
    return a > b ? a : b;
}

// Eight fields of each lane's item.
typedef struct Fields {
    Real at[8];
} Fields;

#if LANES == 8
#define ZIP_LOW(a, b) (float8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5)
#define ZIP_HIGH(a, b) (float8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7)

// Transposes the two 4x4 halves of four rows.
INLINE void transpose_halves(float8 a, float8 b, float8 c, float8 d, float8 *out) {
    float8 ab_low = ZIP_LOW(a, b), ab_high = ZIP_HIGH(a, b), cd_low = ZIP_LOW(c, d), cd_high = ZIP_HIGH(c, d);
    out[0] = (float8)(ab_low.s01, cd_low.s01, ab_low.s45, cd_low.s45);
    out[1] = (float8)(ab_low.s23, cd_low.s23, ab_low.s67, cd_low.s67);
    out[2] = (float8)(ab_high.s01, cd_high.s01, ab_high.s45, cd_high.s45);
    out[3] = (float8)(ab_high.s23, cd_high.s23, ab_high.s67, cd_high.s67);
}

// Reads row `index` of a table of eight-float rows, for each lane.
INLINE Fields gather(const global void *table, Index index) {
    const global float8 *rows = table;
    const global float4 *r0 = (const global float4 *)(rows + index.s0), *r1 = (const global float4 *)(rows + index.s1);
    const global float4 *r2 = (const global float4 *)(rows + index.s2), *r3 = (const global float4 *)(rows + index.s3);
    const global float4 *r4 = (const global float4 *)(rows + index.s4), *r5 = (const global float4 *)(rows + index.s5);
    const global float4 *r6 = (const global float4 *)(rows + index.s6), *r7 = (const global float4 *)(rows + index.s7);
    Fields fields;
    UNROLL for (int side = 0; side < 2; side++) {
        transpose_halves((float8)(r0[side], r4[side]), (float8)(r1[side], r5[side]), (float8)(r2[side], r6[side]),
                         (float8)(r3[side], r7[side]), fields.at + 4 * side);
    }
    return fields;
}

// Writes row `index` for each lane whose index is not `skipped`.
INLINE void scatter(global void *table, Index index, uint skipped, Fields fields) {
    global float8 *rows = table;
    float8 front[4], back[4];
    transpose_halves(fields.at[0], fields.at[1], fields.at[2], fields.at[3], front);
    transpose_halves(fields.at[4], fields.at[5], fields.at[6], fields.at[7], back);
    Indices indices = {index};
    UNROLL for (int lane = 0; lane < 8; lane++) {
        if (indices.lane[lane] != skipped) {
            global float4 *halves = (global float4 *)(rows + indices.lane[lane]);
            halves[0] = lane < 4 ? front[lane % 4].lo : front[lane % 4].hi;
            halves[1] = lane < 4 ? back[lane % 4].lo : back[lane % 4].hi;
        }
    }
}

INLINE Index gather_index(const global uint *table, Index index) {
    return (uint8)(table[index.s0], table[index.s1], table[index.s2], table[index.s3], table[index.s4], table[index.s5],
                   table[index.s6], table[index.s7]);
}
#else
INLINE Fields gather(const global void *table, Index index) {
    float8 row = ((const global float8 *)table)[index];
    Fields fields = {{row.s0, row.s1, row.s2, row.s3, row.s4, row.s5, row.s6, row.s7}};
    return fields;
}

INLINE void scatter(global void *table, Index index, uint skipped, Fields fields) {
    if (index != skipped) {
        ((global float8 *)table)[index] = vload8(0, fields.at);
    }
}

INLINE Index gather_index(const global uint *table, Index index) {
    return table[index];
}
#endif
