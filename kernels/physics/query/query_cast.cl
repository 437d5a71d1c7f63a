// Moves one convex piece until it touches another. The solver's `cast` stops near a surface; this one lands on it.
#pragma once

#include "kernels/physics/shape/convex.cl"

// Keeping a face when two edges are a millimetre further apart steadies a stack, but would stop a cast early. So this
// file comes before any other that includes the narrow phase.
#undef FACE_PREFERENCE
#define FACE_PREFERENCE 5e-6f

#include "kernels/physics/collision/collide.cl"

#define MAX_LANDING_STEPS 40
#define LEAST_TOLERANCE 2e-5f

// In a's frame.
typedef struct Landing {
    float3 point, normal;
    float travel; // m
    bool started_inside;
} Landing;

// The middle of the deepest points, on a's surface.
INLINE float3 manifold_point(const Contact *contact, const Convex *b, Frame at, float tolerance) {
    if (contact->count == 0) {
        return at.position -
               contact->normal * (convex_support(b, -turn_back(at.rotation, contact->normal)) + contact->gap);
    }
    float deepest = HUGE_LENGTH;
    for (uint i = 0; i < contact->count; i++) {
        deepest = min(deepest, contact->points[i].w);
    }
    float4 sum = 0;
    for (uint i = 0; i < contact->count; i++) {
        float4 point = contact->points[i];
        if (point.w <= deepest + tolerance) {
            sum += (float4)(point.xyz - contact->normal * point.w, 1);
        }
    }
    return sum.xyz / sum.w;
}

// Where a round piece faces `outward`: at an end, or beside a guess if it lies across that direction. The narrow phase
// treats a capsule that is nearly square to a face as if it were square, which puts its points some millimetres off.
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
    return a->kind == SHAPE_ROUND ? point_on_round(a, frame(0, (float4)(0, 0, 0, 1)), normal, guess)
                                  : point_on_round(b, at, -normal, guess) - normal * contact->gap;
}

// Of a triangle or a segment, against a direction. A ray down a seam touches an edge, but the surface there is flat.
INLINE float3 facing_normal(const Convex *piece, float3 direction) {
    float3 first = listed_vertex(piece, 0);
    float3 across = DIMENSIONS == 3 ? listed_vertex(piece, 2) - first : (float3)(0, 0, 1);
    float3 normal = direction_or(cross(listed_vertex(piece, 1) - first, across), direction);
    return normal * -sign_of(dot(normal, direction));
}

// Moves b up to `reach` along a unit direction. Each step goes to the separating plane, so none can overshoot, and the
// steps converge as Newton's method does.
INLINE bool land(const Convex *a, const Convex *b, Frame start, float3 direction, float reach, Landing *landing) {
    float travel = 0, extent = largest(fabs(start.position)) + largest(b->half_size) + b->radius;
    // A point on a triangle is on neither side of it, so any way is out.
    bool has_no_side = a->kind == SHAPE_MESH && b->kind == SHAPE_ROUND && b->radius == 0, was_touching = false;
    for (int step = 0; step < MAX_LANDING_STEPS; step++) {
        Frame at = frame(start.position + direction * travel, start.rotation);
        float tolerance = LEAST_TOLERANCE + 3e-7f * (extent + travel);
        Contact contact;
        // A wider range would bring the points that steady a capsule lying nearly flat, in place of the nearest.
        collide(a, b, at, (Range){0, 2 * tolerance}, &contact);
        float gap = contact.gap, closing = -dot(direction, contact.normal), approach = closing * (reach - travel);
        bool is_touching = gap <= tolerance;
        landing->started_inside = step == 0 && gap < -tolerance;
        // Once rounding has put it inside, the shortest way out need not face it.
        if (step == 0 || closing > 0) {
            landing->normal = contact.normal;
        }
        // What starts on a surface is free to slide along it or leave.
        if (step == 0 && is_touching && !landing->started_inside && (approach <= gap + tolerance || has_no_side)) {
            return false;
        }
        // One more step after the first touch matters at a grazing angle, where a small gap is a long way.
        if (is_touching && (gap <= 0 || closing <= 0 || was_touching)) {
            landing->point = touching_point(a, b, at, &contact, tolerance);
            landing->normal = has_no_side ? facing_normal(a, direction) : landing->normal;
            landing->travel = travel;
            return true;
        }
        if (closing <= 0 || gap > approach + closing * LEAST_TOLERANCE) {
            return false;
        }
        was_touching = is_touching;
        travel += gap / closing;
    }
    return false;
}
