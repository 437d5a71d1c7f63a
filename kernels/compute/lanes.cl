// Hot kernels are written once over Real, which holds one item on a GPU, and eight or sixteen on a CPU device.
// A comparison gives a Mask; pick with `mask ? a : b`, which works lane by lane.
#pragma once

#include "kernels/compute/kernel.cl"

#if LANES == 16
typedef float16 Real;
typedef int16 Mask;
typedef uint16 Index;
#define as_real as_float16
#define as_index as_uint16
#define to_real convert_float16
#define LANE_NUMBERS ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

INLINE uint lane_bits(Mask mask) {

#ifdef __AVX512DQ__
    return __builtin_ia32_cvtd2mask512(mask);
#else
    return eight_bits(mask.lo) | eight_bits(mask.hi) << 8;
#endif
}
#elif LANES == 8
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

#if LANES > 1
// A CPU shuffles cheaply only within a quad, which is four neighbouring lanes.
#if LANES == 16
#define EACH_QUAD(i, j, k, l)                                                                                          \
    QUAD_AT(0, i, j, k, l), QUAD_AT(4, i, j, k, l), QUAD_AT(8, i, j, k, l), QUAD_AT(12, i, j, k, l)
#define QUAD(real, number)                                                                                             \
    ((number) == 0 ? (real).s0123 : (number) == 1 ? (real).s4567 : (number) == 2 ? (real).s89ab : (real).scdef)
#define EVERY_FOURTH(row, lane) (Real)(row(lane), row(lane + 4), row(lane + 8), row(lane + 12))
#else
#define EACH_QUAD(i, j, k, l) QUAD_AT(0, i, j, k, l), QUAD_AT(4, i, j, k, l)
#define QUAD(real, number) ((number) == 0 ? (real).lo : (real).hi)
#define EVERY_FOURTH(row, lane) (Real)(row(lane), row(lane + 4))
#endif
#define QUAD_AT(first, i, j, k, l) (first) + (i), (first) + (j), (first) + (k), (first) + (l)

// Picks four lanes of each quad; those of b count from LANES. Swizzles compile badly at sixteen lanes.
#ifdef __clang__
#define PICK(a, b, i, j, k, l) __builtin_shufflevector(a, b, EACH_QUAD(i, j, k, l))
#else
#define PICK(a, b, i, j, k, l) shuffle2(a, b, (Index)(EACH_QUAD(i, j, k, l)))
#endif

// Transposes each 4x4 block of four rows.
INLINE void transpose_quads(Real a, Real b, Real c, Real d, Real *out) {
    Real ab_low = PICK(a, b, 0, LANES, 1, LANES + 1), ab_high = PICK(a, b, 2, LANES + 2, 3, LANES + 3);
    Real cd_low = PICK(c, d, 0, LANES, 1, LANES + 1), cd_high = PICK(c, d, 2, LANES + 2, 3, LANES + 3);
    out[0] = PICK(ab_low, cd_low, 0, 1, LANES, LANES + 1);
    out[1] = PICK(ab_low, cd_low, 2, 3, LANES + 2, LANES + 3);
    out[2] = PICK(ab_high, cd_high, 0, 1, LANES, LANES + 1);
    out[3] = PICK(ab_high, cd_high, 2, 3, LANES + 2, LANES + 3);
}

// One lane's four fields, from what transpose_quads has made of them.
INLINE float4 fields_of_lane(const Real *transposed, int lane) {
    return QUAD(transposed[lane % 4], lane / 4);
}

// Reads the four floats at `stride` times `index`, for each lane.
INLINE void gather_four(const global float4 *table, size_t stride, Index index, Real *fields) {
    Indices indices = {index};
#define ROW(number) table[indices.lane[number] * stride]
    transpose_quads(EVERY_FOURTH(ROW, 0), EVERY_FOURTH(ROW, 1), EVERY_FOURTH(ROW, 2), EVERY_FOURTH(ROW, 3), fields);
#undef ROW
}

// Reads row `index` of a table of eight-float rows, for each lane.
INLINE Fields gather(const global void *table, Index index) {
    Fields fields;
    gather_four(table, 2, index, fields.at);
    gather_four((const global float4 *)table + 1, 2, index, fields.at + 4);
    return fields;
}

// Writes row `index` for each lane whose index is not `skipped`.
INLINE void scatter(global void *table, Index index, uint skipped, Fields fields) {
    global float8 *rows = table;
    Real front[4], back[4];
    transpose_quads(fields.at[0], fields.at[1], fields.at[2], fields.at[3], front);
    transpose_quads(fields.at[4], fields.at[5], fields.at[6], fields.at[7], back);
    Indices indices = {index};
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        if (indices.lane[lane] != skipped) {
            global float4 *halves = (global float4 *)(rows + indices.lane[lane]);
            halves[0] = fields_of_lane(front, lane);
            halves[1] = fields_of_lane(back, lane);
        }
    }
}

INLINE Index gather_index(const global uint *table, Index index) {
    Indices indices = {index};
    UNROLL FOR_EACH_LANE (lane) {
        indices.lane[lane] = table[indices.lane[lane]];
    }
    return indices.all;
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
