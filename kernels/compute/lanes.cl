// SIMD lanes. Hot kernels are written once over Real, which holds one item on a GPU, and eight or sixteen on a CPU.
// A comparison gives a Mask, and `mask ? a : b` selects lane by lane.
#pragma once

#include "kernels/compute/kernel.cl"

// WIDE(float) is float8 with eight lanes, and plain float with one.
#if LANES == 16
#define WIDE(name) name##16
#define LANE_NUMBERS ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#elif LANES == 8
#define WIDE(name) name##8
#define LANE_NUMBERS ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#else
#define WIDE(name) name
#define LANE_NUMBERS 0U
#endif

typedef WIDE(float) Real;
typedef WIDE(int) Mask;
typedef WIDE(uint) Index;
#define as_real WIDE(as_float)
#define as_index WIDE(as_uint)
#define to_real WIDE(convert_float)

INLINE uint lane_bits(Mask mask) {
#if LANES == 16 && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(mask);
#elif LANES == 16
    return eight_bits(mask.lo) | eight_bits(mask.hi) << 8;
#elif LANES == 8
    return eight_bits(mask);
#else
    return mask != 0;
#endif
}

INLINE bool any_lane(Mask mask) {
    return lane_bits(mask) != 0;
}

#define FOR_EACH_LANE(lane) for (uint lane = 0; lane < LANES; lane++)

// One Index, readable lane by lane.
typedef union Indices {
    Index all;
    uint lane[LANES];
} Indices;

typedef union Reals {
    Real all;
    float lane[LANES];
} Reals;

// Unlike fmin and fmax these make no promise about NaN, which makes each a single instruction.
INLINE Real lane_min(Real a, Real b) {
    return a < b ? a : b;
}

INLINE Real lane_max(Real a, Real b) {
    return a > b ? a : b;
}

INLINE Real lane_clamp(Real value, Real low, Real high) {
    return lane_min(lane_max(value, low), high);
}

// One row of eight words for each lane, transposed into a structure of arrays.
typedef struct Fields {
    Real words[8];
} Fields;

// Reads a field by name from the gathered row of a struct that holds it. A struct may be several rows long.
#define WORD_OF(Type, field) ((uint)(__builtin_offsetof(Type, field) / sizeof(uint)))
#define FIELD_AT(row, Type, array, i) (row).words[WORD_OF(Type, array) % 8 + (i)]
#define FIELD(row, Type, field) FIELD_AT(row, Type, field, 0)
#define INDEX_FIELD(row, Type, field) as_index(FIELD(row, Type, field))

// Reads the bits of one field of entry `index` of a table of structs, for each lane.
#define GATHER_FIELD(table, field, index)                                                                              \
    gather_index((const global uint *)&(table)->field, (index) * (uint)(sizeof *(table) / sizeof(uint)))

#if LANES > 1
// Gather and scatter use 4x4 transposes, because a CPU shuffles cheaply only within a quad of four neighbouring lanes.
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

// One lane's four fields, from the output of transpose_quads.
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
    gather_four(table, 2, index, fields.words);
    gather_four((const global float4 *)table + 1, 2, index, fields.words + 4);
    return fields;
}

// Writes row `index` for each lane whose index is not `skipped`.
INLINE void scatter(global void *table, Index index, uint skipped, Fields fields) {
    global float8 *rows = table;
    Real front[4], back[4];
    transpose_quads(fields.words[0], fields.words[1], fields.words[2], fields.words[3], front);
    transpose_quads(fields.words[4], fields.words[5], fields.words[6], fields.words[7], back);
    Indices indices = {index};
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        if (indices.lane[lane] != skipped) {
            global float4 *halves = (global float4 *)(rows + indices.lane[lane]);
            halves[0] = fields_of_lane(front, lane);
            halves[1] = fields_of_lane(back, lane);
        }
    }
}
#else
INLINE Fields gather(const global void *table, Index index) {
    float8 row = ((const global float8 *)table)[index];
    return (Fields){{row.s0, row.s1, row.s2, row.s3, row.s4, row.s5, row.s6, row.s7}};
}

INLINE void scatter(global void *table, Index index, uint skipped, Fields fields) {
    if (index != skipped) {
        ((global float8 *)table)[index] = vload8(0, fields.words);
    }
}
#endif

INLINE Index gather_index(const global uint *table, Index index) {
    Indices indices = {index};
    UNROLL FOR_EACH_LANE (lane) {
        indices.lane[lane] = table[indices.lane[lane]];
    }
    return indices.all;
}
