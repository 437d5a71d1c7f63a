// Solves a joint's locked rows as one block, because a long lever arm makes them converge badly one by one.
#pragma once

#include "kernels/physics/solver/joint_sim.cl"

// The locked rows' J M^-1 J^T after Gaussian elimination, and how softly they are solved.
typedef struct LockedBlock {
    const JointRow *rows;
    global float *totals;
    uint count;
    Softness soft;
    bool is_driven; // a motor has counted on the block, so speeds mean little until it is solved
    float biases[6];
    float matrix[6][6];
} LockedBlock;

// A singular row, such as an angular one on a body with fixed rotation, drops out.
INLINE void factor_block(const JointSim *sim, LockedBlock *block, bool limits_recovery) {
    // Axis locks can make several rows redundant, and then rounding leaves more of each pivot.
    float least_pivot[6], tolerance = sim->a.locks | sim->b.locks ? 1e-4f : 1e-6f;
    for (uint i = 0; i < block->count; i++) {
        for (uint j = i; j < block->count; j++) {
            block->matrix[i][j] = row_coupling(sim, block->rows + i, block->rows + j);
        }
        least_pivot[i] = tolerance * block->matrix[i][i];
        float bias = block->rows[i].position * block->soft.bias_rate, holding = 0;
        if (limits_recovery) {
            for (uint j = 0; j < block->count; j++) {
                holding += block->matrix[min(i, j)][max(i, j)] * block->totals[j] * (1 / block->soft.mass_scale - 1);
            }
            float limit = fabs(holding) + RECOVERY_RATE * fabs(block->rows[i].position);
            bias = clamp(bias, -limit, limit);
        }
        block->biases[i] = bias;
    }
    for (uint i = 0; i < block->count; i++) {
        float *row = block->matrix[i];
        row[i] = row[i] > least_pivot[i] ? 1 / row[i] : 0;
        for (uint j = i + 1; j < block->count; j++) {
            for (uint k = j; k < block->count; k++) {
                block->matrix[j][k] -= row[j] * row[i] * row[k];
            }
        }
    }
}

// Turns changes of the locked rows' speeds into the impulses that cause them.
OUTLINE void substitute(const LockedBlock *block, float *values) {
    for (uint i = 0; i < block->count; i++) {
        for (uint j = i + 1; j < block->count; j++) {
            values[j] -= block->matrix[i][j] * block->matrix[i][i] * values[i];
        }
    }
    for (uint i = block->count; i-- > 0;) {
        for (uint j = i + 1; j < block->count; j++) {
            values[i] -= block->matrix[i][j] * values[j];
        }
        values[i] *= block->matrix[i][i];
    }
}

INLINE float locked_error(const JointSim *sim, const LockedBlock *block, uint i) {
    return row_speed(sim, block->rows + i) + block->biases[i];
}

INLINE void solve_locked(JointSim *sim, const LockedBlock *block) {
    float wanted[6];
    for (uint i = 0; i < block->count; i++) {
        wanted[i] = -locked_error(sim, block, i);
    }
    substitute(block, wanted);
    for (uint i = 0; i < block->count; i++) {
        float total = block->soft.mass_scale * (block->totals[i] + wanted[i]);
        apply_row(sim, block->rows + i, total - block->totals[i]);
        block->totals[i] = total;
    }
}

typedef struct RowResponse {
    float speed, mass;
    float rigid_inverse_mass; // were the block not soft
} RowResponse;

// With a block, this is the row as it will be once the block is solved: the Schur complement. A motor then feels the
// inertia about the pivot. That about the centre of mass can be far less, and would make it converge slowly.
OUTLINE RowResponse row_response(const JointSim *sim, const JointRow *row, const LockedBlock *block) {
    float speed = row_speed(sim, row), own = row_coupling(sim, row, row), held = 0, scale = 0;
    if (block) {
        float couplings[6], reactions[6];
        for (uint i = 0; i < block->count; i++) {
            couplings[i] = reactions[i] = row_coupling(sim, row, block->rows + i);
        }
        substitute(block, reactions);
        scale = block->soft.mass_scale;
        for (uint i = 0; i < block->count; i++) {
            held += couplings[i] * reactions[i];
            speed -= scale * reactions[i] * locked_error(sim, block, i) + (1 - scale) * couplings[i] * block->totals[i];
        }
        held = min(held, 0.99999f * own); // the rest is rounding
    }
    return (RowResponse){speed, own > 0 ? 1 / (own - scale * held) : 0, own - held};
}
