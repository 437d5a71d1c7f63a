// Host-side maths on Affine matrices and quaternions.
#pragma once

#include "asset/model/model.h"
#include "base/vector.h"

static inline vec3s affine_column(const Affine *matrix, int column) {
    return (vec3s){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
}

static inline mat3s affine_linear(const Affine *matrix) {
    return (mat3s){.col = {affine_column(matrix, 0), affine_column(matrix, 1), affine_column(matrix, 2)}};
}

// Solves `linear` * x = v. Returns zero if the matrix is singular.
static inline vec3s linear_solve(mat3s linear, vec3s v) {
    vec3s solved = glms_mat3_mulv(glms_mat3_inv(linear), v);
    return isfinite(glms_vec3_norm2(solved)) ? solved : glms_vec3_zero();
}

static inline vec3s affine_origin(const Affine *matrix) {
    return affine_column(matrix, 3);
}

static inline vec3s without_part_along(vec3s v, vec3s direction) {
    return glms_vec3_sub(v, glms_vec3_scale(direction, glms_vec3_dot(v, direction)));
}

static inline float angle_between(const float a[4], const float b[4]) {
    versors turn = glms_quat_mul(quat_load(a), glms_quat_conjugate(quat_load(b)));
    return 2 * atan2f(glms_quat_imaglen(turn), fabsf(turn.w));
}
