// Directions through an Affine, for measuring skeletons at load.
#pragma once

#include "asset/model.h"
#include "base/vector.h"

static inline mat3s affine_linear(const Affine *matrix) {
    mat3s linear;
    for (int column = 0; column < 3; column++) {
        linear.col[column] = (vec3s){{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
    }
    return linear;
}

// The vector that the matrix turns into `v`, or zero if the matrix is flat.
static inline vec3s linear_solve(mat3s linear, vec3s v) {
    vec3s solved = glms_mat3_mulv(glms_mat3_inv(linear), v);
    return isfinite(glms_vec3_norm2(solved)) ? solved : glms_vec3_zero();
}
