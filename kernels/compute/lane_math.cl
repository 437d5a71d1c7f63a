// SIMD vectors and quaternions: one in each lane.
#pragma once

#include "kernels/compute/lanes.cl"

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

INLINE Quat quat_normalize(Quat q) {
    Real scale = 1.0f / sqrt(vec_dot(q.v, q.v) + q.w * q.w);
    return quat(vec_scale(q.v, scale), q.w * scale);
}
