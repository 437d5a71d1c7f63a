// Single matrices and quaternions, for the pass that walks a skeleton.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/compute/kernel.cl"

// The rows of an Affine.
typedef struct Matrix {
    float4 x, y, z;
} Matrix;

INLINE float4 row_times(float4 row, Matrix m) {
    return row.x * m.x + row.y * m.y + row.z * m.z + (float4)(0, 0, 0, row.w);
}

INLINE Matrix matrix_multiply(Matrix a, Matrix b) {
    Matrix product = {row_times(a.x, b), row_times(a.y, b), row_times(a.z, b)};
    return product;
}

INLINE float3 matrix_direction(Matrix m, float3 v) {
    return (float3)(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

INLINE float3 matrix_origin(Matrix m) {
    return (float3)(m.x.w, m.y.w, m.z.w);
}

INLINE Matrix matrix_at(Matrix m, float3 origin) {
    m.x.w = origin.x;
    m.y.w = origin.y;
    m.z.w = origin.z;
    return m;
}

INLINE Matrix matrix_from_rotation(float4 q, float scale) {
    float unit = scale, two = 2 * scale;
    Matrix m = {
        (float4)(unit - two * (q.y * q.y + q.z * q.z), two * (q.x * q.y - q.z * q.w), two * (q.x * q.z + q.y * q.w), 0),
        (float4)(two * (q.x * q.y + q.z * q.w), unit - two * (q.x * q.x + q.z * q.z), two * (q.y * q.z - q.x * q.w), 0),
        (float4)(two * (q.x * q.z - q.y * q.w), two * (q.y * q.z + q.x * q.w), unit - two * (q.x * q.x + q.y * q.y),
                 0)};
    return m;
}

INLINE Matrix matrix_from_placement(const global Placement *placement) {
    Matrix m = matrix_from_rotation(vload4(0, placement->rotation), placement->scale);
    return matrix_at(m, vload3(0, placement->position));
}

// Turns by b, then by a.
INLINE float4 rotation_multiply(float4 a, float4 b) {
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}
