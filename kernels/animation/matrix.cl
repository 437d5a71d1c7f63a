// Scalar (one bone at a time) matrix and quaternion maths, for the passes that walk a skeleton.
#pragma once

#include "kernels/compute/kernel.cl"

// The rows of an Affine.
typedef struct Matrix {
    float4 x, y, z;
} Matrix;

INLINE Matrix load_matrix(const global float *rows) {
    return (Matrix){vload4(0, rows), vload4(1, rows), vload4(2, rows)};
}

INLINE void store_matrix(Matrix m, global float *rows) {
    vstore4(m.x, 0, rows);
    vstore4(m.y, 1, rows);
    vstore4(m.z, 2, rows);
}

INLINE float4 row_times(float4 row, Matrix m) {
    return row.x * m.x + row.y * m.y + row.z * m.z + (float4)(0, 0, 0, row.w);
}

INLINE Matrix matrix_multiply(Matrix a, Matrix b) {
    return (Matrix){row_times(a.x, b), row_times(a.y, b), row_times(a.z, b)};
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
    return (Matrix){
        (float4)(unit - two * (q.y * q.y + q.z * q.z), two * (q.x * q.y - q.z * q.w), two * (q.x * q.z + q.y * q.w), 0),
        (float4)(two * (q.x * q.y + q.z * q.w), unit - two * (q.x * q.x + q.z * q.z), two * (q.y * q.z - q.x * q.w), 0),
        (float4)(two * (q.x * q.z - q.y * q.w), two * (q.y * q.z + q.x * q.w), unit - two * (q.x * q.x + q.y * q.y),
                 0)};
}

#define MATRIX_IDENTITY ((Matrix){(float4)(1, 0, 0, 0), (float4)(0, 1, 0, 0), (float4)(0, 0, 1, 0)})
#define ROTATION_IDENTITY ((float4)(0, 0, 0, 1))

INLINE float3 matrix_point(Matrix m, float3 point) {
    return matrix_direction(m, point) + matrix_origin(m);
}

// Returns all zeros for a singular matrix.
CPU_OUTLINE Matrix matrix_inverse(Matrix m) {
    float3 a = cross(m.y.xyz, m.z.xyz), b = cross(m.z.xyz, m.x.xyz), c = cross(m.x.xyz, m.y.xyz);
    float volume = dot(m.x.xyz, a), factor = fabs(volume) > 1e-30f ? 1 / volume : 0;
    Matrix inverse = {(float4)(a.x, b.x, c.x, 0) * factor, (float4)(a.y, b.y, c.y, 0) * factor,
                      (float4)(a.z, b.z, c.z, 0) * factor};
    return matrix_at(inverse, -matrix_direction(inverse, matrix_origin(m)));
}

// Rotates the matrix about its own origin.
CPU_OUTLINE Matrix matrix_rotated(Matrix m, float4 rotation) {
    return matrix_at(matrix_multiply(matrix_from_rotation(rotation, 1), m), matrix_origin(m));
}

INLINE float magnitude(float3 v) {
    return sqrt(dot(v, v));
}

// Normalises; zero stays zero.
INLINE float3 unit(float3 v) {
    return v / sqrt(max(dot(v, v), FLT_MIN));
}

// Rotates by b, then by a.
INLINE float4 rotation_multiply(float4 a, float4 b) {
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

INLINE float4 rotation_inverse(float4 q) {
    return (float4)(-q.xyz, q.w);
}

INLINE float3 rotate_by(float4 q, float3 v) {
    float3 twice = 2 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

INLINE float4 rotation_normalize(float4 q) {
    float size = dot(q, q);
    return size > 1e-12f ? q / sqrt(size) : ROTATION_IDENTITY;
}

// The shortest arc between two directions of any length.
CPU_OUTLINE float4 rotation_between(float3 from, float3 to) {
    from = unit(from);
    to = unit(to);
    return rotation_normalize((float4)(cross(from, to), 1 + dot(from, to)));
}

// Modified Rodrigues parameters (MRP): the axis times tan(angle / 4). They can be scaled and summed.
INLINE float3 mrp_from_rotation(float4 q) {
    return q.xyz / (q.w < 0 ? q.w - 1 : q.w + 1);
}

INLINE float4 rotation_from_mrp(float3 mrp) {
    float size = dot(mrp, mrp);
    return (float4)(2 * mrp, 1 - size) / (1 + size);
}

// The matrix's rotation, without scale, shear or reflection.
CPU_OUTLINE float4 matrix_rotation(Matrix m) {
    float3 x = unit((float3)(m.x.x, m.y.x, m.z.x)), z = unit(cross(x, (float3)(m.x.y, m.y.y, m.z.y))), y = cross(z, x);
    // Of the four formulas, use one whose leading term is large, for precision.
    return rotation_normalize(z.z < 0      ? x.x > y.y ? (float4)(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y)
                                                       : (float4)(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z)
                                   : x.x < -y.y ? (float4)(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x)
                                           : (float4)(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z));
}

// The MRP that takes one matrix's rotation to another's.
INLINE float3 mrp_between(Matrix from, Matrix to) {
    return mrp_from_rotation(rotation_multiply(matrix_rotation(to), rotation_inverse(matrix_rotation(from))));
}
