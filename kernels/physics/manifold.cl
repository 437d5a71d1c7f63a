// Builds one pair's manifold.
#pragma once

#include "kernels/physics/bounds.cl"
#include "kernels/physics/lips.cl"
#include "kernels/physics/tick.h"

#define MAX_SWEEPS 6
// The share of the contact margin that bodies may drift before their manifold is rebuilt.
#define DRIFT_SHARE 0.25f

// Collides where b will meet a, not where it is: a plane found from here would stop a body that is going to pass a
// corner. Returns how far b moves first, and the gap before it does.
INLINE float4 collide_swept(const Convex *a, const Convex *b, Frame at, Range range, float tolerance,
                            Contact *contact) {
    float4 shift = 0;
    for (int sweep = 0;; sweep++) {
        collide(a, b, frame(at.position + shift.xyz, at.rotation), range, contact);
        shift.w = sweep == 0 ? contact->gap : shift.w;
        float closing = -dot(range.motion, contact->normal);
        if (contact->gap <= tolerance || contact->gap >= closing || sweep == MAX_SWEEPS) {
            break;
        }
        float3 step = range.motion * (contact->gap / closing);
        if (contact->count > 0 && norm(step + contact->normal * contact->gap) < tolerance) {
            // Head on, the contact will look the same there.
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

// Gives each old point's impulse to the nearest new one, which keeps the total whatever became of the points.
INLINE void store_points(global Manifold *manifold, uint old_count, const Contact *contact) {
    float impulses[MAX_POINTS] = {0};
    for (uint old = 0; old < old_count && contact->count > 0; old++) {
        float3 was = LOAD3(manifold->points[old]);
        uint nearest = 0;
        float least_squared = HUGE_LENGTH;
        for (uint i = 0; i < contact->count; i++) {
            float3 away = contact->points[i].xyz - was;
            nearest = dot(away, away) < least_squared ? i : nearest;
            least_squared = min(least_squared, dot(away, away));
        }
        impulses[nearest] += manifold->impulses[old];
    }
    UNROLL for (uint i = 0; i < MAX_POINTS; i++) {
        vstore4(i < contact->count ? contact->points[i] : (float4)0, 0, manifold->points[i]);
        manifold->impulses[i] = impulses[i];
    }
    if (old_count == 0) {
        vstore3(0, 0, manifold->friction_impulse);
        manifold->twist_impulse = 0;
    }
}

typedef struct Collider {
    const global Shape *shape;
    const global Pose *pose;
    const global Motion *motion;
    Convex convex;
} Collider;

INLINE float spin_travel(Collider side, float duration) {
    return min(norm(LOAD3(side.motion->angular_velocity)) * duration, 1.0f) * side.shape->sweep_radius;
}

// Returns the number of points. Scenery is what cannot yield, and is always a.
INLINE uint build_manifold(global Manifold *manifold, uint old_count, Collider a, Collider b, bool on_scenery,
                           const global Tick *tick) {
    float duration = tick->duration;
    Frame body_a = FRAME_OF(*a.pose), body_b = frame_inner(body_a, FRAME_OF(*b.pose)), shape_a = FRAME_OF(*a.shape);
    float margin = skin_of(a.pose->reach) + skin_of(b.pose->reach);
    float3 travel = turn_back(body_a.rotation, LOAD3(b.motion->velocity) - LOAD3(a.motion->velocity)) * duration;
    Range range = {turn_back(shape_a.rotation, travel), margin + spin_travel(a, duration) + spin_travel(b, duration)};
    Frame at = frame_inner(shape_a, frame_outer(body_b, FRAME_OF(*b.shape)));
    Contact contact;
    float4 swept = collide_swept(&a.convex, &b.convex, at, range, 0.05f * margin, &contact);
    if (on_scenery && contact.count > 0) {
        Seam seam = {&a.convex, &b.convex, frame(at.position + swept.xyz, at.rotation), a.shape->covered,
                     min(range.margin, RIM_WIDTH)};
        float3 up = turn_back(shape_a.rotation, turn_back(body_a.rotation, direction_or(-LOAD3(tick->gravity), 0)));
        range.motion -= swept.xyz;
        if (seam.covered || a.convex.kind == SHAPE_MESH) {
            mend_contact(&seam, range, 0.05f * margin, &contact);
        }
        if (contact.count > 0) {
            ride_over_lip(&seam, range, up, 0.05f * margin, &contact);
        }
    }

    float drift = DRIFT_SHARE * margin, gap = swept.w;
    vstore3(body_b.position, 0, manifold->built_at.position);
    vstore4(body_b.rotation, 0, manifold->built_at.rotation);
    if (contact.count == 0) {
        manifold->built_at.reach = max(gap - margin + drift, min(gap, drift));
        return 0;
    }
    float3 shift = turn(shape_a.rotation, swept.xyz), normal = turn(shape_a.rotation, contact.normal);
    manifold->built_at.reach = dot(shift, shift) > 0 ? 0 : drift;
    for (uint i = 0; i < contact.count; i++) {
        float3 from_b = to_outer(shape_a, contact.points[i].xyz) - body_b.position - shift;
        contact.points[i] = (float4)(from_b, contact.points[i].w - dot(shift, normal));
    }
    vstore3(normal, 0, manifold->normal);
    vstore3(shift, 0, manifold->shift);
    manifold->friction = sqrt(a.shape->friction * b.shape->friction);
    manifold->restitution = max(a.shape->restitution, b.shape->restitution);
    store_points(manifold, old_count, &contact);
    return contact.count;
}
