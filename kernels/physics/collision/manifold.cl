// Builds one pair's speculative contact manifold.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/collision/seams.cl"
#include "kernels/physics/shape/bounds.cl"
#include "kernels/physics/tick.h"

#define MAX_SWEEPS 6
// The fraction of the contact margin that bodies may drift before their manifold is rebuilt.
#define DRIFT_FRACTION 0.25f

// Collides where b will meet a, not where it is now: a speculative plane found from here would stop a body that is
// going to miss a corner. Returns b's shift to that place, and the separation before the shift. It starts from the
// contact's axis.
INLINE float4 collide_swept(const Convex *a, const Convex *b, Frame at, Range range, float tolerance,
                            Contact *contact) {
    float4 shift = 0;
    for (int sweep = 0;; sweep++) {
        collide_again(a, b, frame(at.position + shift.xyz, at.rotation), range, contact->axis, contact);
        SEPARATION(shift) = sweep == 0 ? contact->gap : SEPARATION(shift);
        float closing = -dot(range.motion, contact->normal);
        if (contact->gap <= tolerance || contact->gap >= closing || sweep == MAX_SWEEPS) {
            break;
        }
        float3 step = range.motion * (contact->gap / closing);
        if (contact->count > 0 && norm(step + contact->normal * contact->gap) < tolerance) {
            // In a head-on approach the contact is the same there, so it is only translated.
            for (uint i = 0; i < contact->count; i++) {
                contact->points[i] += (float4)(step, -contact->gap);
            }
            return shift + (float4)(step, 0);
        }
        shift.xyz += step, range.motion -= step;
    }
    contact->count = dot(shift.xyz, contact->normal) > 0 ? 0 : contact->count;
    return shift;
}

// Warm starting without feature ids: each old point's impulse goes to the nearest new point, which conserves the total.
INLINE void transfer_impulses(Manifold *built, const global StoredManifold *stored, uint old_count, uint count) {
    Manifold old = load_manifold(stored);
    UNROLL for (uint from = 0; from < SOLVED_POINTS; from++) {
        uint nearest = 0;
        float least_squared = HUGE_LENGTH;
        UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
            float3 away = LOAD3(built->points[i]) - LOAD3(old.points[from]);
            nearest = ((i < count) & (dot(away, away) < least_squared)) ? i : nearest;
            least_squared = min(least_squared, dot(away, away));
        }
        UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
            built->impulses[i] += ((from < old_count) & (i == nearest)) ? old.impulses[from] : 0;
        }
    }
    UNROLL for (uint i = 0; i < 4; i++) {
        built->friction_impulse[i] = old.friction_impulse[i];
    }
}

typedef struct Collider {
    const global Shape *shape;
    const global Pose *pose;
    const global Motion *motion;
    Convex convex;
    uint proxy;
} Collider;

INLINE SpinSweep sweep_of(Collider side, float duration) {
    SpinSweep sweep =
        spin_sweep(side.shape, LOAD4(side.pose->rotation), LOAD3(side.motion->angular_velocity), duration);
    sweep.travel += LOAD3(side.motion->velocity) * duration;
    return sweep;
}

// How far b may drift before it must be collided again, if it has no contact and is at least `gap` away.
INLINE float reach_when_apart(float gap, float margin) {
    float drift = DRIFT_FRACTION * margin;
    return max(gap - margin + drift, min(gap, drift));
}

// It has no points yet.
INLINE Manifold manifold_between(const global Shape *a, const global Shape *b, float3 normal, float3 shift) {
    return (Manifold){.normal = {normal.x, normal.y, normal.z},
                      .friction = sqrt(a->friction * b->friction),
                      .shift = {shift.x, shift.y, shift.z},
                      .restitution = max(a->restitution, b->restitution)};
}

INLINE void store_built_at(global Pose *built_at, Frame b_in_a, float reach) {
    vstore3(b_in_a.position, 0, built_at->position);
    vstore4(b_in_a.rotation, 0, built_at->rotation);
    built_at->reach = reach;
}

typedef struct BuiltManifold {
    Frame b_in_a; // of their bodies
    float reach;  // how far b may drift from there
    uint point_count, axis;
    Manifold manifold; // only if it has points; without impulses
} BuiltManifold;

// If either body is static or kinematic, it is a.
INLINE void build_manifold(BuiltManifold *built, Collider a, Collider b, bool a_is_static, uint axis,
                           const global Tick *tick, const CollisionWorld *world) {
    float duration = tick->duration;
    Frame body_a = FRAME_OF(*a.pose), body_b = frame_inv_mul(body_a, FRAME_OF(*b.pose)), shape_a = FRAME_OF(*a.shape);
    float margin = speculative_margin(a.pose->reach) + speculative_margin(b.pose->reach);
    SpinSweep sweep_a = sweep_of(a, duration), sweep_b = sweep_of(b, duration);
    float3 travel = inv_rotate_vec(body_a.rotation, sweep_b.travel - sweep_a.travel);
    Range range = {travel, margin + sweep_a.spread + sweep_b.spread};
    Frame at = shape_frame(body_b, b.shape);
    bool is_offset = !is_centred(a.shape);
    if (is_offset) {
        at = frame_inv_mul(shape_a, at), range.motion = inv_rotate_vec(shape_a.rotation, travel);
    }
    Contact contact;
    contact.axis = axis;
    float4 swept = collide_swept(&a.convex, &b.convex, at, range, 0.05f * margin, &contact);
    built->axis = contact.axis;
    if (a_is_static && contact.count > 0) {
        StaticPair pair = {&a.convex, &b.convex, frame(at.position + swept.xyz, at.rotation), a.shape->internal,
                           min(range.margin, RIM_WIDTH)};
        float3 up =
            inv_rotate_vec(shape_a.rotation, inv_rotate_vec(body_a.rotation, normalize_or(-LOAD3(tick->gravity), 0)));
        range.motion -= swept.xyz;
        if (pair.internal || a.convex.kind == SHAPE_MESH) {
            correct_internal_edge(&pair, range, 0.05f * margin, &contact);
        }
        if (contact.count > 0) {
            remove_ghost_collision(&pair, range, up, 0.05f * margin, &contact);
        }
        // Characters are not laid flush with anything.
        if (contact.count > 0 && !(a.shape->flags & SHAPE_KINEMATIC_PROXY)) {
            Seam seam = {&pair, shape_frame(body_a, a.shape), a.proxy, a.shape, b.shape, 0.05f * margin};
            remove_seam_collision(world, &seam, range, up, &contact);
        }
    }

    built->b_in_a = body_b, built->point_count = contact.count;
    if (contact.count == 0) {
        built->reach = reach_when_apart(SEPARATION(swept), margin);
        return;
    }
    float3 shift = swept.xyz, normal = contact.normal;
    if (is_offset) {
        shift = rotate_vec(shape_a.rotation, shift), normal = rotate_vec(shape_a.rotation, normal);
    }
    built->reach = dot(shift, shift) > 0 ? 0 : DRIFT_FRACTION * margin;
    built->manifold = manifold_between(a.shape, b.shape, normal, shift);
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        if (i < contact.count) {
            float3 point = contact.points[i].xyz;
            float3 from_b = (is_offset ? transform_point(shape_a, point) : point) - body_b.position - shift;
            float *stored = built->manifold.points[i];
            stored[0] = from_b.x, stored[1] = from_b.y, stored[2] = from_b.z;
            stored[POINT_SEPARATION] = SEPARATION(contact.points[i]) - dot(shift, normal);
        }
    }
}
