// Sweeps over joints, one to a work-item. A joint's rows follow its bodies from substep to substep, and all that it
// locks is solved as one block, so that a long lever cannot make its rows fight.
#pragma once

#include "kernels/physics/joint/joint_rows.cl"
#include "kernels/physics/solver/constraint.cl"

typedef struct Limb {
    float3 centre, velocity, spin;
    float inverse_mass;
    Axes inverse_inertia;
    Anchor anchor;
    uint slot;
    float parts; // how many spilled constraints share its mass
} Limb;

typedef struct Linkage {
    Limb a, b;
    float3 impulse, against_a, on_b;
} Linkage;

// The null body stands for the world.
INLINE Frame frame_of_body(const global Pose *poses, uint body) {
    return body ? FRAME_OF(poses[body]) : frame(0, (float4)(0, 0, 0, 1));
}

OUTLINE void load_limb(const Solver *solver, uint body, const global Pose *joint_frame, bool spilled, Limb *limb) {
    uint slot = solver->graph[body].slot;
    Row moved = solver->displacements[slot], velocity = solver->velocities[slot];
    Frame start = frame_of_body(solver->poses, body);
    float3 turned = ROW_ANGULAR(moved);
    float w, scale = rotation_parts(min(dot(turned, turned), 100.0f), &w);
    float4 rotation = combine_rotations((float4)(turned * scale, w), start.rotation);
    rotation *= 1.0f / sqrt(dot(rotation, rotation));
    float parts = spilled ? max(solver->graph[body].spill_count, 1U) : 1;
    float8 m = solver->mobilities[slot] * parts;
#if DIMENSIONS == 3
    Axes inertia = {m.s145, m.s426, m.s563};
#else
    Axes inertia = {0, 0, (float3)(0, 0, m.s1)};
#endif
    Anchor anchor = {turn(rotation, LOAD3(joint_frame->position)),
                     combine_rotations(rotation, LOAD4(joint_frame->rotation))};
    *limb = (Limb){start.position + ROW_LINEAR(moved),
                   ROW_LINEAR(velocity),
                   ROW_ANGULAR(velocity),
                   m.s0,
                   inertia,
                   anchor,
                   slot,
                   parts};
}

OUTLINE void store_limb(const Solver *solver, const Limb *limb, bool spilled) {
    Row velocity = MAKE_ROW(limb->velocity, limb->spin);
    if (limb->inverse_mass == 0) {
        return;
    }
    if (!spilled) {
        solver->velocities[limb->slot] = velocity;
        return;
    }
    union {
        Row all;
        float words[sizeof(Row) / sizeof(float)];
    } change = {(velocity - solver->velocities[limb->slot]) * (FIXED_ONE / limb->parts)};
    for (uint i = 0; i < sizeof(Row) / sizeof(float); i++) {
        atomic_add((global int *)(solver->spills + limb->slot) + i, convert_int_sat(rint(change.words[i])));
    }
}

OUTLINE void push_limbs(Linkage *link, float3 impulse, float3 against_a, float3 on_b) {
    link->a.velocity -= impulse * link->a.inverse_mass;
    link->a.spin -= axes_outer(link->a.inverse_inertia, against_a);
    link->b.velocity += impulse * link->b.inverse_mass;
    link->b.spin += axes_outer(link->b.inverse_inertia, on_b);
    link->impulse += impulse, link->against_a += against_a, link->on_b += on_b;
}

INLINE void push_row(Linkage *link, const JointRow *row, float impulse) {
    push_limbs(link, row->linear * impulse, row->angular_a * impulse, row->angular_b * impulse);
}

INLINE float row_speed(const Linkage *link, const JointRow *row) {
    return dot(row->linear, link->b.velocity - link->a.velocity) + dot(row->angular_b, link->b.spin) -
           dot(row->angular_a, link->a.spin);
}

OUTLINE float row_coupling(const Linkage *link, const JointRow *first, const JointRow *second) {
    return dot(first->linear, second->linear) * (link->a.inverse_mass + link->b.inverse_mass) +
           dot(first->angular_a, axes_outer(link->a.inverse_inertia, second->angular_a)) +
           dot(first->angular_b, axes_outer(link->b.inverse_inertia, second->angular_b));
}

// Drives the row's speed to -bias, softly, with its total impulse held within the range.
OUTLINE void solve_row(Linkage *link, const JointRow *row, float bias, float scale, float2 range, global float *total) {
    float coupling = row_coupling(link, row, row), mass = coupling > 0 ? 1 / coupling : 0;
    float impulse = clamp(scale * (*total - mass * (row_speed(link, row) + bias)), range.x, range.y);
    push_row(link, row, impulse - *total);
    *total = impulse;
}

// `room` is how far the row may still go. `side` is 1 where the limit pushes it up, and -1 where down.
INLINE void solve_limit(Linkage *link, const JointRow *row, float room, float gearing, float side, Softness soft,
                        float substep, global float *total) {
    if (room < 1e20f) {
        float bias = room > 0 ? room / substep : room * soft.bias_rate;
        float2 range = side > 0 ? (float2)(0, HUGE_LENGTH) : (float2)(-HUGE_LENGTH, 0);
        solve_row(link, row, side * gearing * bias, room > 0 ? 1 : soft.mass_scale, range, total);
    }
}

// Gaussian elimination. A row that no body can move along, such as one that turns a body with locked rotation, drops
// out.
INLINE void solve_locked(Linkage *link, const JointRows *rows, Softness soft, global float *totals) {
    uint count = rows->locked_count;
    float matrix[6][6], wanted[6], least_pivot[6];
    for (uint i = 0; i < count; i++) {
        wanted[i] = -row_speed(link, rows->locked + i) - rows->locked[i].position * soft.bias_rate;
        for (uint j = i; j < count; j++) {
            matrix[i][j] = row_coupling(link, rows->locked + i, rows->locked + j);
        }
        least_pivot[i] = 1e-6f * matrix[i][i];
    }
    for (uint i = 0; i < count; i++) {
        matrix[i][i] = matrix[i][i] > least_pivot[i] ? 1 / matrix[i][i] : 0;
        for (uint j = i + 1; j < count; j++) {
            float factor = matrix[i][j] * matrix[i][i];
            wanted[j] -= factor * wanted[i];
            for (uint k = j; k < count; k++) {
                matrix[j][k] -= factor * matrix[i][k];
            }
        }
    }
    for (uint i = count; i-- > 0;) {
        for (uint j = i + 1; j < count; j++) {
            wanted[i] -= matrix[i][j] * wanted[j];
        }
        wanted[i] *= matrix[i][i];
        float total = soft.mass_scale * (totals[i] + wanted[i]);
        push_row(link, rows->locked + i, total - totals[i]);
        totals[i] = total;
    }
}

INLINE void solve_rows(Linkage *link, const JointRows *rows, global Joint *joint, const global Tick *tick, bool relax) {
    const global JointSettings *settings = &joint->settings;
    global float *totals = joint->impulses;
    float substep = tick->substep;
    Softness spring = softness_of(settings->spring_hertz, settings->spring_damping, substep);
    Softness stiff = relax ? (Softness){0, 1} : tick->joint;
    for (uint i = 0; i < rows->free_count; i++) {
        const JointRow *row = rows->free + i;
        float gearing = i ? 1 : rows->gearing;
        // A spring is not relaxed: the speed that it gives is real.
        if (settings->spring_hertz > 0 && !relax) {
            solve_row(link, row, row->position * gearing * spring.bias_rate, spring.mass_scale,
                      (float2)(-HUGE_LENGTH, HUGE_LENGTH), totals + SPRING_ROWS + i);
        }
        if (settings->motor_force > 0) {
            solve_row(link, row, i ? 0 : -settings->motor_speed * gearing, 1,
                      (float2)(-substep, substep) * settings->motor_force, totals + MOTOR_ROWS + i);
        }
    }
    if (rows->free_count > 0) {
        float position = rows->free[0].position + (joint->kind == JOINT_DISTANCE ? settings->length : 0);
        solve_limit(link, rows->free, position - settings->lower, rows->gearing, 1, stiff, substep,
                    totals + LIMIT_ROWS);
        solve_limit(link, rows->free, settings->upper - position, rows->gearing, -1, stiff, substep,
                    totals + LIMIT_ROWS + 1);
    }
    if (rows->has_cone) {
        solve_limit(link, &rows->cone, settings->cone - rows->cone.position, 1, -1, stiff, substep, totals + CONE_ROW);
    }
    bool is_flexible = joint->kind == JOINT_WELD && settings->spring_hertz > 0;
    if (!is_flexible || !relax) {
        solve_locked(link, rows, is_flexible ? spring : stiff, totals + LOCKED_ROWS);
    }
}

// The bodies carry the last substep's impulses forward by themselves, but along the rows as they were then. This swaps
// those for the same impulses along the rows as they are now.
INLINE void warm_start(Linkage *link, const JointRows *rows, const global float *totals) {
    push_limbs(link, -link->impulse, -link->against_a, -link->on_b);
    for (uint i = 0; i < rows->locked_count; i++) {
        push_row(link, rows->locked + i, totals[LOCKED_ROWS + i]);
    }
    for (uint i = 0; i < rows->free_count; i++) {
        float limits = i ? 0 : totals[LIMIT_ROWS] + totals[LIMIT_ROWS + 1];
        push_row(link, rows->free + i, totals[SPRING_ROWS + i] + totals[MOTOR_ROWS + i] + limits);
    }
    if (rows->has_cone) {
        push_row(link, &rows->cone, totals[CONE_ROW]);
    }
}

OUTLINE void solve_joint(const Solver *solver, global Joint *joint, uint stage, bool spilled) {
    Linkage link;
    load_limb(solver, joint->body_a, &joint->frame_a, spilled, &link.a);
    load_limb(solver, joint->body_b, &joint->frame_b, spilled, &link.b);
    float kept = stage != STAGE_PREPARE;
    link.impulse = LOAD3(joint->applied[0]) * kept;
    link.against_a = LOAD3(joint->applied[1]) * kept;
    link.on_b = LOAD3(joint->applied[2]) * kept;
    JointRows rows;
    joint_rows(&rows, joint, link.a.anchor, link.b.anchor,
               (link.b.centre - link.a.centre) + (link.b.anchor.arm - link.a.anchor.arm));
    warm_start(&link, &rows, joint->impulses);
    if (stage != STAGE_PREPARE) {
        solve_rows(&link, &rows, joint, solver->tick, stage != STAGE_SOLVE);
    }
    vstore3(link.impulse, 0, joint->applied[0]);
    vstore3(link.against_a, 0, joint->applied[1]);
    vstore3(link.on_b, 0, joint->applied[2]);
    store_limb(solver, &link.a, spilled);
    store_limb(solver, &link.b, spilled);

    if (stage > STAGE_SOLVE) {
        float3 torque = link.on_b - cross(link.b.anchor.arm, link.impulse);
        joint->is_broken |= norm(link.impulse) > joint->settings.break_force * solver->tick->substep ||
                            norm(torque) > joint->settings.break_torque * solver->tick->substep;
    }
}

// A colour's joints follow its contacts. Among the spilled constraints the two are mixed.
OUTLINE void solve_joints(const Solver *solver, uint stage, uint colour) {
    Colour span = colour_span(solver, colour);
    bool spilled = is_spill(solver, colour);
    const global uint *slots = solver->constraint_pairs + span.first + (spilled ? 0 : span.count);
    FOR_SHARE (i, solver, stage == STAGE_BOUNCE ? 0 : spilled ? span.count : span.joint_count) {
        uint joint = solver->pairs[slots[i]].joint;
        if (joint) {
            solve_joint(solver, solver->joints + joint, stage, spilled);
        }
    }
}
