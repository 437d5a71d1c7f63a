// One convex piece of a shape, and where two of them touch.
#pragma once

#include "kernels/physics/math.cl"

typedef struct Convex {
    float3 half_size;
    float radius;
    uint kind;
} Convex;

INLINE Convex convex_of(const global Shape *shape, const global float4 *geometry, uint piece) {
    (void)geometry, (void)piece;
    Convex convex = {LOAD3(shape->half_size), shape->radius, shape->kind};
    return convex;
}

INLINE Convex round_convex(float radius, float half_length) {
    Convex convex = {(float3)(0, half_length, 0), radius, SHAPE_ROUND};
    return convex;
}

INLINE void convex_extent(const Convex *convex, Frame at, float3 *low, float3 *high) {
    float3 extent = axes_outer(axes_absolute(axes_of(at.rotation)), convex->half_size) + convex->radius;
    *low = at.position - extent, *high = at.position + extent;
}

// How far apart two pieces may be and still want contact points: a margin, plus what b's motion closes.
typedef struct Range {
    float3 motion;
    float margin;
} Range;

INLINE float range_along(Range range, float3 normal) {
    return range.margin + max(0.0f, -dot(range.motion, normal));
}

// In a's frame. The normal and the gap are always set, and no point of b is nearer to a than the gap along the normal.
typedef struct Contact {
    float4 points[MAX_POINTS]; // on b's surface, each with its separation
    float3 normal;             // from a to b
    float gap;                 // negative when they overlap
    uint count;
} Contact;

// Returns whether points are wanted.
INLINE bool contact_begin(Contact *contact, float3 normal, float gap, Range range) {
    contact->normal = normal;
    contact->gap = gap;
    contact->count = 0;
    return gap <= range_along(range, normal);
}

INLINE void contact_add(Contact *contact, float3 on_b, float separation, Range range) {
    if (separation <= range_along(range, contact->normal)) {
        contact->points[contact->count++] = (float4)(on_b, separation);
    }
}

// The range as seen from b, for colliding with the roles swapped.
INLINE Range range_swapped(Range range, Frame b) {
    range.motion = -turn_back(b.rotation, range.motion);
    return range;
}

// Turns a contact that was found with the roles swapped into one in a's frame.
INLINE void contact_swap(Contact *contact, Frame b) {
    for (uint i = 0; i < contact->count; i++) {
        float4 point = contact->points[i];
        contact->points[i].xyz = to_outer(b, point.xyz - contact->normal * point.w);
    }
    contact->normal = -turn(b.rotation, contact->normal);
}

// Keeps four of the candidates: the deepest, the furthest from it, and the one on each side that adds the most area.
INLINE void contact_keep_best(Contact *contact, const float4 *candidates, uint count) {
    if (count <= MAX_POINTS) {
        for (contact->count = 0; contact->count < count; contact->count++) {
            contact->points[contact->count] = candidates[contact->count];
        }
        return;
    }
    float4 deepest = candidates[0];
    for (uint i = 1; i < count; i++) {
        // Rounding must not pick the corner, or a resting manifold would change at each rebuild.
        deepest = candidates[i].w < deepest.w - 1e-4f ? candidates[i] : deepest;
    }
    float4 furthest = deepest, left = deepest, right = deepest;
    float longest = 0, most_left = 0, most_right = 0;
    for (uint i = 0; i < count; i++) {
        float3 away = candidates[i].xyz - deepest.xyz;
        if (dot(away, away) > longest) {
            longest = dot(away, away), furthest = candidates[i];
        }
    }
    float3 sideways = cross(contact->normal, furthest.xyz - deepest.xyz);
    for (uint i = 0; i < count; i++) {
        float area = dot(candidates[i].xyz - deepest.xyz, sideways);
        if (area > most_left) {
            most_left = area, left = candidates[i];
        } else if (area < most_right) {
            most_right = area, right = candidates[i];
        }
    }
    contact->points[0] = deepest;
    contact->points[1] = furthest;
    contact->count = 2;
    if (most_left > 0) {
        contact->points[contact->count++] = left;
    }
    if (most_right < 0) {
        contact->points[contact->count++] = right;
    }
}
