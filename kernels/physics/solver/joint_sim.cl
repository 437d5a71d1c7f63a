// A joint's two bodies while it is solved, and how a row moves them.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"
#include "kernels/physics/locks.cl"
#include "kernels/physics/solver/rotation.cl"
#include "kernels/physics/solver/strain.cl"

typedef struct JointBody {
    float3 centre, velocity, spin;
    float inverse_mass;
    Axes inverse_inertia;
    Anchor anchor;
    float4 swing; // from the frame of its spin and inertia to the world: see IS_SLENDER
    bool is_slender;
    uint slot;
    float splits; // how many overflow constraints share its mass
    uint locks;
} JointBody;

// A joint's bodies, and the impulses that it has applied to them in this substep.
typedef struct JointSim {
    JointBody a, b;
    float3 impulse, against_a, on_b;
} JointSim;

INLINE float4 rotation_from_vector(float3 angle) {
    float w, scale = rotation_parts(min(dot(angle, angle), 100.0f), &w);
    return renormalized((float4)(angle * scale, w));
}

OUTLINE void load_joint_body(const Solver *solver, uint body, const global Pose *joint_frame, bool overflow,
                             JointBody *side) {
    uint slot = solver->graph[body].slot;
    TwistRow moved = solver->displacements[slot], velocity = solver->velocities[slot];
    Frame start = frame_of_body(solver->poses, body);
    float3 turned = ROW_ANGULAR(moved);
    float3 principal = LOAD3(solver->masses[body].inverse_inertia);
    float4 swing = NO_ROTATION;
    uint locks = solver->tick->has_locks ? solver->loads[body].locks : 0;
    bool is_slender = DIMENSIONS == 3 && !ANGULAR_LOCKS(locks) &&
                      IS_SLENDER(max_of(principal), principal.x + principal.y + principal.z);
    if (is_slender) {
        float3 axis = rotate_vec(start.rotation, largest_axis(principal)), twist = axis * dot(turned, axis);
        swing = rotation_from_vector(turned - twist), turned = twist;
    }
    float4 rotation = rotation_mul(swing, rotation_mul(rotation_from_vector(turned), start.rotation));
    float splits = overflow ? max(solver->graph[body].overflow_count, 1U) : 1;
    InverseMassRow inverse = {solver->inverse_masses[slot] * splits};
    const float *t = inverse.of.angular;
#if DIMENSIONS == 3
    Axes inertia = {(float3)(t[XX], t[XY], t[XZ]), (float3)(t[XY], t[YY], t[YZ]), (float3)(t[XZ], t[YZ], t[ZZ])};
#else
    Axes inertia = {0, 0, (float3)(0, 0, *t)};
#endif
    Anchor anchor = anchor_of(rotation, joint_frame);
    float3 centre = start.position + ROW_LINEAR(moved);
    *side = (JointBody){centre,
                        ROW_LINEAR(velocity),
                        ROW_ANGULAR(velocity),
                        inverse.of.linear,
                        inertia,
                        anchor,
                        swing,
                        is_slender,
                        slot,
                        splits,
                        locks};
}

OUTLINE void store_joint_body(const Solver *solver, const JointBody *side, bool overflow) {
    TwistRow velocity = MAKE_ROW(side->velocity, side->spin);
    if (side->inverse_mass == 0) {
        return;
    }
    if (!overflow) {
        solver->velocities[side->slot] = velocity;
        return;
    }
    TwistRow change = rint((velocity - solver->velocities[side->slot]) * (FIXED_ONE / side->splits));
    add_overflow(solver, side->slot, SATURATE_ROW(change), true);
}

OUTLINE void apply_joint_impulse(JointSim *sim, float3 impulse, float3 against_a, float3 on_b) {
    sim->a.velocity -= unlocked(impulse, sim->a.locks) * sim->a.inverse_mass;
    sim->a.spin -= axes_mul(sim->a.inverse_inertia, against_a);
    sim->b.velocity += unlocked(impulse, sim->b.locks) * sim->b.inverse_mass;
    sim->b.spin += axes_mul(sim->b.inverse_inertia, on_b);
    sim->impulse += impulse, sim->against_a += against_a, sim->on_b += on_b;
}

INLINE void apply_row(JointSim *sim, const JointRow *row, float impulse) {
    apply_joint_impulse(sim, row->linear * impulse, row->angular_a * impulse, row->angular_b * impulse);
}

INLINE float row_speed(const JointSim *sim, const JointRow *row) {
    return dot(row->linear, sim->b.velocity - sim->a.velocity) + dot(row->angular_b, sim->b.spin) -
           dot(row->angular_a, sim->a.spin);
}

// One body's part of an element of J M^-1 J^T, when there are locks. Where they leave the first row nothing to move
// but rounding error it is 0, so that the row drops out.
OUTLINE float locked_coupling(const JointBody *side, float3 linear, float3 angular, float3 linear_2, float3 angular_2) {
    Axes inertia = side->inverse_inertia;
    float3 velocity = unlocked(linear, side->locks) * side->inverse_mass, spin = axes_mul(inertia, angular);
    float most =
        dot(linear, linear) * side->inverse_mass + dot(angular, angular) * (inertia.x.x + inertia.y.y + inertia.z.z);
    bool yields = dot(velocity, linear) + dot(spin, angular) > 1e-8f * most;
    return yields ? dot(velocity, linear_2) + dot(spin, angular_2) : 0;
}

// One element of J M^-1 J^T.
OUTLINE float row_coupling(const JointSim *sim, const JointRow *first, const JointRow *second) {
    if (sim->a.locks | sim->b.locks) {
        return locked_coupling(&sim->a, first->linear, first->angular_a, second->linear, second->angular_a) +
               locked_coupling(&sim->b, first->linear, first->angular_b, second->linear, second->angular_b);
    }
    return dot(first->linear, second->linear) * (sim->a.inverse_mass + sim->b.inverse_mass) +
           dot(first->angular_a, axes_mul(sim->a.inverse_inertia, second->angular_a)) +
           dot(first->angular_b, axes_mul(sim->b.inverse_inertia, second->angular_b));
}
