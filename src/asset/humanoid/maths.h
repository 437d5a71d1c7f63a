// Rotations and matrices, as retargeting uses them.
#pragma once

#include "asset/model/pose.h"
#include "base/vector.h"

static const vec3s X_AXIS = {{1, 0, 0}}, Y_AXIS = {{0, 1, 0}}, Z_AXIS = {{0, 0, 1}};

// 1 for the left side, which is +x, and -1 for the right.
static inline float side_sign(int side) {
    return side ? -1.0F : 1.0F;
}

static inline vec3s matrix_origin(const Affine *matrix) {
    return (vec3s){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

static inline mat3s matrix_linear(const Affine *matrix) {
    mat3s linear;
    for (int i = 0; i < 9; i++) {
        linear.raw[i / 3][i % 3] = matrix->rows[i % 3][i / 3];
    }
    return linear;
}

static inline Affine matrix_make(mat3s linear, vec3s origin) {
    Affine matrix;
    for (int i = 0; i < 12; i++) {
        matrix.rows[i % 3][i / 3] = i < 9 ? linear.raw[i / 3][i % 3] : origin.raw[i % 3];
    }
    return matrix;
}

static inline vec3s matrix_apply(const Affine *matrix, vec3s point) {
    affine_apply(matrix, point.raw, point.raw);
    return point;
}

static inline Affine matrix_inverse(const Affine *matrix) {
    mat3s inverse = glms_mat3_inv(matrix_linear(matrix));
    return matrix_make(inverse, glms_vec3_negate(glms_mat3_mulv(inverse, matrix_origin(matrix))));
}

// Zero for a vector with no direction.
static inline vec3s unit(vec3s vector) {
    float length = glms_vec3_norm(vector);
    return isnormal(length) ? glms_vec3_divs(vector, length) : (vec3s){0};
}

static inline vec3s add_scaled(vec3s base, vec3s vector, float scale) {
    return glms_vec3_add(base, glms_vec3_scale(vector, scale));
}

// `axis` has unit length.
static inline vec3s perpendicular_part(vec3s vector, vec3s axis) {
    return add_scaled(vector, axis, -glms_vec3_dot(vector, axis));
}

// The signed axis that is nearest to a direction.
static inline vec3s snap_to_axis(vec3s direction) {
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = fabsf(direction.raw[i]) > fabsf(direction.raw[longest]) ? i : longest;
    }
    vec3s axis = {0};
    axis.raw[longest] = copysignf(1, direction.raw[longest]);
    return axis;
}

// The matrix's axes without their lengths. They may be mirrored.
static inline mat3s matrix_axes(const Affine *matrix) {
    mat3s axes = matrix_linear(matrix);
    for (int i = 0; i < 3; i++) {
        axes.col[i] = unit(axes.col[i]);
    }
    return axes;
}

static inline versors rotation_of(mat3s axes) {
    versors rotation = glms_quat_normalize(glms_mat3_quat(axes));
    return isfinite(glms_quat_norm(rotation)) ? rotation : glms_quat_identity();
}

// The rotation that takes one matrix's axes to the other's.
static inline versors rotation_between(const Affine *from, const Affine *to) {
    return rotation_of(glms_mat3_mul(matrix_axes(to), glms_mat3_transpose(matrix_axes(from))));
}

static inline float angle_of(vec3s a, vec3s b) {
    return atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b));
}

// From `a` to `b`, seen along the unit vector `axis`.
static inline float angle_about(vec3s a, vec3s b, vec3s axis) {
    a = perpendicular_part(a, axis);
    return atan2f(glms_vec3_dot(glms_vec3_cross(a, b), axis), glms_vec3_dot(a, b));
}

// The shortest rotation from one direction to another. Unlike cglm's, it is exact for small angles.
static inline versors swing(vec3s from, vec3s to) {
    from = unit(from);
    to = unit(to);
    vec3s axis = glms_vec3_cross(from, to);
    float w = 1 + glms_vec3_dot(from, to);
    if (w < 1e-6F) {
        axis = glms_vec3_cross(from, fabsf(from.z) < 0.9F ? Z_AXIS : X_AXIS);
    }
    return glms_quat_normalize((versors){{axis.x, axis.y, axis.z, w}});
}

// Normalised linear blending, the short way round.
static inline versors rotation_mix(versors from, versors to, float share) {
    float weight = glms_quat_dot(from, to) < 0 ? -share : share;
    for (int i = 0; i < 4; i++) {
        from.raw[i] = from.raw[i] * (1 - share) + to.raw[i] * weight;
    }
    return glms_quat_normalize(from);
}

// The rotation into a frame with these axes, which need only be roughly perpendicular. `up` is kept exactly.
static inline mat3s frame_into(vec3s left, vec3s up) {
    up = unit(up);
    left = unit(perpendicular_part(left, up));
    return glms_mat3_transpose((mat3s){.col = {left, up, glms_vec3_cross(left, up)}});
}
