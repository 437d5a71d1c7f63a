// The exact shape cast for queries. collide.cl's shape_cast stops near a surface; this one converges onto it.
#pragma once

#include "kernels/physics/collision/collide.cl"

#define MAX_CAST_STEPS 40
#define MIN_TOLERANCE 2e-5f

// In a's frame.
typedef struct CastResult {
    float3 point, normal;
    float travel; // m
    bool started_inside;
} CastResult;

// The middle of the deepest points, on a's surface.
INLINE float3 manifold_point(const Contact *contact, const Convex *b, Frame at, float tolerance) {
    if (contact->count == 0) {
        return at.position -
               contact->normal * (convex_support(b, -inv_rotate_vec(at.rotation, contact->normal)) + contact->gap);
    }
    float deepest = min_separation(contact);
    float4 sum = 0; // homogeneous: w counts the points
    for (uint i = 0; i < contact->count; i++) {
        float4 point = contact->points[i];
        if (SEPARATION(point) <= deepest + tolerance) {
            sum += (float4)(point.xyz - contact->normal * SEPARATION(point), 1);
        }
    }
    return sum.xyz / sum.w;
}

// The support point of a round piece along `outward`: at an end, or beside `guess` if its axis is perpendicular to
// that. The narrow phase snaps a capsule that is nearly parallel to a face, which puts its points some millimetres off.
INLINE float3 point_on_round(const Convex *round_piece, Frame at, float3 outward, float3 guess) {
    float3 axis = axes_of(at.rotation).y;
    float lean = dot(axis, outward), half_length = round_piece->half_size.y;
    float along = fabs(lean) > 3e-3f ? sign_of(lean) * half_length
                                     : clamp(dot(guess - at.position, axis), -half_length, half_length);
    return at.position + axis * along + outward * round_piece->radius;
}

INLINE float3 touching_point(const Convex *a, const Convex *b, Frame at, const Contact *contact, float tolerance) {
    float3 guess = manifold_point(contact, b, at, tolerance), normal = contact->normal;
    if (contact->gap < -tolerance || (a->kind == SHAPE_ROUND) == (b->kind == SHAPE_ROUND)) {
        return guess;
    }
    return a->kind == SHAPE_ROUND ? point_on_round(a, frame(0, NO_ROTATION), normal, guess)
                                  : point_on_round(b, at, -normal, guess) - normal * contact->gap;
}

// A triangle's or segment's normal, against a direction. A ray down an internal edge must report the face's normal.
INLINE float3 facing_normal(const Convex *piece, float3 direction) {
    float3 first = listed_vertex(piece, 0);
    float3 across = DIMENSIONS == 3 ? listed_vertex(piece, 2) - first : (float3)(0, 0, 1);
    float3 normal = normalize_or(cross(listed_vertex(piece, 1) - first, across), direction);
    return normal * -sign_of(dot(normal, direction));
}

// Conservative advancement: moves b up to `reach` along a unit direction. Each step stops at the separating plane, so
// none can overshoot, and they converge as Newton's method does.
INLINE bool cast_exact(const Convex *a, const Convex *b, Frame start, float3 direction, float reach,
                       CastResult *result) {
    float travel = 0, extent = max_of(fabs(start.position)) + max_of(b->half_size) + b->radius;
    // A ray that starts on a triangle is on neither side of it, so it may leave in any direction.
    bool has_no_side = a->kind == SHAPE_MESH && b->kind == SHAPE_ROUND && b->radius == 0, was_touching = false;
    for (int step = 0; step < MAX_CAST_STEPS; step++) {
        Frame at = frame(start.position + direction * travel, start.rotation);
        float tolerance = MIN_TOLERANCE + 3e-7f * (extent + travel);
        Contact contact;
        // A wider range would return the two points that steady a nearly parallel capsule, instead of the closest.
        collide(a, b, at, (Range){0, 2 * tolerance}, &contact);
        float gap = contact.gap, closing = -dot(direction, contact.normal), approach = closing * (reach - travel);
        bool is_touching = gap <= tolerance;
        result->started_inside = step == 0 && gap < -tolerance;
        // Once rounding has put b inside, the axis of least penetration need not oppose the cast.
        if (step == 0 || closing > 0) {
            result->normal = contact.normal;
        }
        // A probe that starts on a surface is free to slide along it or leave.
        if (step == 0 && is_touching && !result->started_inside && (approach <= gap + tolerance || has_no_side)) {
            return false;
        }
        // One more step after the first touch matters at a grazing angle, where a small gap is a long way.
        if (is_touching && (gap <= 0 || closing <= 0 || was_touching)) {
            result->point = touching_point(a, b, at, &contact, tolerance);
            result->normal = has_no_side ? facing_normal(a, direction) : result->normal;
            result->travel = travel;
            return true;
        }
        if (closing <= 0 || gap > approach + closing * MIN_TOLERANCE) {
            return false;
        }
        was_touching = is_touching;
        travel += gap / closing;
    }
    return false;
}
