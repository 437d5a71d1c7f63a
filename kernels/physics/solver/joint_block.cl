// Solves a joint's locked rows as one block, because a long lever arm makes them converge badly one by one.
#pragma once

#include "kernels/physics/solver/joint_sim.cl"

#define FOR_USED_ROWS(i, first, joint)                                                                                 \
    UNROLL for (int i = first; i < LOCKED_COUNT; i++) if ((joint)->used & LOCKED_BIT(i))

// A Softness for each lane.
typedef struct LaneSoftness {
    Real bias_rate, mass_scale;
} LaneSoftness;

// The locked rows' J M^-1 J^T after Gaussian elimination, with its diagonal inverted.
typedef struct LockedBlock {
    Real matrix[LOCKED_COUNT][LOCKED_COUNT];
    Real biases[LOCKED_COUNT];
    Real mass_scale;
} LockedBlock;

// See RECOVERY_TIME. `held` is the speed that the row's impulse gives. A wide gap closes no faster than a slight lift
// could do it, since the speed would be energy from nowhere.
INLINE Real recovery_limit(Real held, Real mass_scale, Real error, Real rate) {
    return fabs(held) * (1 / mass_scale - 1) + lane_min(rate * fabs(error), sqrt(fabs(error)));
}

INLINE void limit_recovery(LockedBlock *block, const JointLanes *joint, const JointRows *rows,
                           const global Cell *totals, Real rate) {
    FOR_USED_ROWS(i, 0, joint) {
        Real holding = 0;
        FOR_USED_ROWS(j, 0, joint) {
            holding += block->matrix[min(i, j)][max(i, j)] * *totals[j];
        }
        Real limit = recovery_limit(holding, block->mass_scale, rows->locked[i].position, rate);
        block->biases[i] = (has(joint, IS_RECOVERING) & !has(joint, IS_FLEXIBLE))
                               ? lane_clamp(block->biases[i], -limit, limit)
                               : block->biases[i];
    }
}

// A singular row, such as an angular one on a body with fixed rotation, drops out. So does one that a lane lacks.
INLINE void factor_block(LockedBlock *block, const JointSim *sim, const JointLanes *joint, const JointRows *rows,
                         LaneSoftness soft, const global Cell *totals, bool relax, Real recovery_rate) {
    // Axis locks can make several rows redundant, and then rounding leaves more of each pivot.
    Real least_pivot[LOCKED_COUNT], tolerance = has(joint, HAS_LOCKS) ? (Real)1e-4f : (Real)1e-6f;
    block->mass_scale = soft.mass_scale;
    FOR_USED_ROWS(i, 0, joint) {
        JointRow response = row_response(sim, rows->locked[i]);
        RowDiagonal diagonal = row_diagonal(sim, joint, rows->locked[i], response);
        block->matrix[i][i] = diagonal.value, least_pivot[i] = tolerance * diagonal.value + diagonal.floor;
        FOR_USED_ROWS(j, i + 1, joint) {
            block->matrix[i][j] = row_dot(response, rows->locked[j]);
        }
        block->biases[i] = rows->locked[i].position * soft.bias_rate;
    }
    if (joint->used & IS_RECOVERING && !relax) {
        limit_recovery(block, joint, rows, totals, recovery_rate);
    }
    // A spring skips the relax pass.
    Mask is_solved = relax ? !has(joint, IS_FLEXIBLE) : (Mask)-1;
    FOR_USED_ROWS(i, 0, joint) {
        Real *row = block->matrix[i];
        row[i] = (is_solved & has(joint, LOCKED_BIT(i)) & (row[i] > least_pivot[i])) ? 1 / row[i] : (Real)0;
        FOR_USED_ROWS(j, i + 1, joint) {
            FOR_USED_ROWS(k, j, joint) {
                block->matrix[j][k] -= row[j] * row[i] * row[k];
            }
        }
    }
}

// Turns changes of the locked rows' speeds into the impulses that cause them.
INLINE void substitute(const LockedBlock *block, const JointLanes *joint, Real *values) {
    FOR_USED_ROWS(i, 0, joint) {
        FOR_USED_ROWS(j, i + 1, joint) {
            values[j] -= block->matrix[i][j] * block->matrix[i][i] * values[i];
        }
    }
    UNROLL for (int i = LOCKED_COUNT - 1; i >= 0; i--) {
        if (joint->used & LOCKED_BIT(i)) {
            FOR_USED_ROWS(j, i + 1, joint) {
                values[i] -= block->matrix[i][j] * values[j];
            }
            values[i] *= block->matrix[i][i];
        }
    }
}

INLINE void solve_locked(JointSim *sim, const JointLanes *joint, const JointRows *rows, const LockedBlock *block,
                         global Cell *totals, Mask is_due) {
    Real excess[LOCKED_COUNT];
    FOR_USED_ROWS(i, 0, joint) {
        excess[i] = row_speed(sim, rows->locked[i]) + block->biases[i];
    }
    substitute(block, joint, excess);
    JointImpulse sum = {{{0}}, {{0}}, {{0}}};
    FOR_USED_ROWS(i, 0, joint) {
        Real total = is_due ? block->mass_scale * (*totals[i] - excess[i]) : *totals[i];
        add_row(&sum, rows->locked[i], total - *totals[i]);
        *totals[i] = total;
    }
    apply_joint_impulse(sim, sum);
}

typedef struct RowState {
    Real speed, mass;
    Real rigid_inverse_mass; // were the block not soft
} RowState;

// In the lanes `with_block`, this is the row as it will be once the block is solved: the Schur complement. A motor then
// feels the inertia about the pivot. That about the centre of mass can be far less, and would make it converge slowly.
INLINE RowState row_state(const JointSim *sim, const JointLanes *joint, const JointRows *rows, JointRow row,
                          const LockedBlock *block, const global Cell *totals, Mask with_block) {
    JointRow response = row_response(sim, row);
    RowDiagonal diagonal = row_diagonal(sim, joint, row, response);
    Real speed = row_speed(sim, row), own = diagonal.value, held = 0, scale = 0;
    if (any_lane(with_block)) {
        Real couplings[LOCKED_COUNT], reactions[LOCKED_COUNT], change = 0;
        FOR_USED_ROWS(i, 0, joint) {
            couplings[i] = reactions[i] = row_dot(response, rows->locked[i]);
        }
        substitute(block, joint, reactions);
        scale = block->mass_scale;
        FOR_USED_ROWS(i, 0, joint) {
            held += couplings[i] * reactions[i];
            change += scale * reactions[i] * (row_speed(sim, rows->locked[i]) + block->biases[i]) +
                      (1 - scale) * couplings[i] * *totals[i];
        }
        held = with_block ? lane_min(held, 0.99999f * own) : (Real)0; // the rest is rounding
        speed = with_block ? speed - change : speed;
    }
    return (RowState){speed, own > diagonal.floor ? 1 / (own - scale * held) : (Real)0, own - held};
}
