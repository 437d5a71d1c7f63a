// Prepares the contacts in which a character's kinematic proxy gives way. See yield.cl.
#pragma once

#include "kernels/physics/solver/constraint.cl"
#include "kernels/physics/yield.cl"

INLINE Mask has_proxy(Index pair_flags) {
    return (pair_flags & (PAIR_BOTH_DYNAMIC | PAIR_KINEMATIC_PROXY)) == PAIR_KINEMATIC_PROXY;
}

// Gives each proxy its inverse mass for this contact. The constraint's normal must be stored already.
CPU_OUTLINE void set_proxy_masses(const Solver *solver, global Constraint *c, Index proxy_body, bool overflow) {
    Indices bodies = {proxy_body};
    for (uint bits = lane_bits(proxy_body != 0); bits; bits &= bits - 1) {
        uint lane = lowest_bit(bits), body = bodies.lane[lane];
        float3 normal = (float3)(((global float *)c->normal[0])[lane], ((global float *)c->normal[1])[lane],
                                 DIMENSIONS == 3 ? ((global float *)c->normal[DIMENSIONS - 1])[lane] : 0);
        float3 up = rotate_vec(LOAD4(solver->poses[body].rotation), (float3)(0, 1, 0));
        const global Yield *yield = &solver->rests[body].yield;
        float mobility = mobility_of(yield, normalize_or(up * dot(normal, up) - normal, 0));
        float splits = overflow ? max(solver->graph[body].overflow_count, 1U) : 1;
        ((global float *)c->inv_mass_a.linear)[lane] =
            fabs(dot(normal, up)) < SIDE_NORMAL_LIMIT ? yield->inverse_mass * mobility * splits : 0;
    }
}

// A character's feet hold a steady force, such as a leaning plank's. So its proxy gets only the part of the warm start
// that exceeds their grip.
INLINE Linear gripped_velocity(const Solver *solver, Index proxy_body, Linear before, Linear after) {
    Linear change = linear_sub(after, before);
    Real grip = as_real(GATHER_FIELD(solver->rests, yield.grip, proxy_body)) * solver->substep;
    Real held = lane_min(grip / lane_max(linear_length(change), 1e-30f), 1.0f);
    return linear_add(after, change, proxy_body != 0 ? -held : (Real)0);
}
