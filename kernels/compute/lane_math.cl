// SIMD vectors and quaternions: one in each lane.
#pragma once

#include "kernels/compute/lanes.cl"

// To the nearest whole number, for magnitudes under 2^22. The built-in rint can be a call for each lane.
INLINE Real lane_round(Real value) {
    return (value + 12582912.0f) - 12582912.0f;
}

// Within 2e-7 radians, by Abramowitz and Stegun's polynomial 4.4.49. The built-in is many times slower.
INLINE Real lane_atan2(Real y, Real x) {
    Real across = fabs(y), along = fabs(x), ratio = lane_min(across, along) / lane_max(lane_max(across, along), 1e-30f);
    Real s = ratio * ratio,
         high = 0.1065626393f + s * (-0.07528964f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f)));
    Real angle = ratio * (1 + s * (-0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * high))));
    angle = across > along ? M_PI_2_F - angle : angle;
    angle = x < 0 ? M_PI_F - angle : angle;
    return y < 0 ? -angle : angle;
}

typedef struct Vec {
    Real x, y, z;
} Vec;

typedef struct Quat {
    Vec v;
    Real w;
} Quat;

INLINE Vec vec(Real x, Real y, Real z) {
    return (Vec){x, y, z};
}

#define VEC_FIELD(row, Type, field)                                                                                    \
    vec(FIELD(row, Type, field[0]), FIELD(row, Type, field[1]), FIELD(row, Type, field[2]))
#define QUAT_FIELD(row, Type, field) quat(VEC_FIELD(row, Type, field), FIELD(row, Type, field[3]))

INLINE Vec vec_add(Vec a, Vec b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec vec_sub(Vec a, Vec b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec vec_mul(Vec a, Vec b) {
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

INLINE Vec vec_scale(Vec a, Real s) {
    return vec(a.x * s, a.y * s, a.z * s);
}

// a + b * s
INLINE Vec vec_add_scaled(Vec a, Vec b, Real s) {
    return vec(a.x + b.x * s, a.y + b.y * s, a.z + b.z * s);
}

INLINE Real vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Real vec_length(Vec a) {
    return sqrt(vec_dot(a, a));
}

INLINE Vec vec_cross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE Vec vec_pick(Mask mask, Vec a, Vec b) {
    return vec(mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z);
}

INLINE Quat quat(Vec v, Real w) {
    return (Quat){v, w};
}

INLINE Quat quat_inverse(Quat q) {
    return quat(vec(-q.v.x, -q.v.y, -q.v.z), q.w);
}

// Rotates by b, then by a.
INLINE Quat quat_mul(Quat a, Quat b) {
    Vec v = vec_add_scaled(vec_add_scaled(vec_cross(a.v, b.v), b.v, a.w), a.v, b.w);
    return quat(v, a.w * b.w - vec_dot(a.v, b.v));
}

INLINE Vec quat_rotate(Quat q, Vec v) {
    Vec twice = vec_scale(vec_cross(q.v, v), 2.0f);
    return vec_add(vec_add_scaled(v, twice, q.w), vec_cross(q.v, twice));
}

// Where the rotation takes the x, y or z axis.
INLINE Vec quat_axis(Quat q, int axis) {
    Vec v = axis == 0 ? q.v : axis == 1 ? vec(q.v.y, q.v.z, q.v.x) : vec(q.v.z, q.v.x, q.v.y);
    v = vec(1 - 2 * (v.y * v.y + v.z * v.z), 2 * (v.x * v.y + v.z * q.w), 2 * (v.x * v.z - v.y * q.w));
    return axis == 0 ? v : axis == 1 ? vec(v.z, v.x, v.y) : vec(v.y, v.z, v.x);
}

INLINE Quat quat_pick(Mask mask, Quat a, Quat b) {
    return quat(vec_pick(mask, a.v, b.v), mask ? a.w : b.w);
}

INLINE Quat quat_normalize(Quat q) {
    Real scale = 1.0f / sqrt(vec_dot(q.v, q.v) + q.w * q.w);
    return quat(vec_scale(q.v, scale), q.w * scale);
}
