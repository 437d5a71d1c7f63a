// One convex piece of a shape, and where two of them touch.
#pragma once

#include "kernels/physics/math.cl"

// A face gives a steadier manifold than two edges, and a's face than b's, so each wins a near tie.
#define FACE_PREFERENCE 5e-4f
// Edges that are flush stay whole when one face is clipped to another.
#define CLIP_SLACK 1e-4f

typedef struct Convex {
    float3 half_size;
    float radius;
    uint kind;
    const global float4 *rows; // of a hull, or of one piece of a mesh
} Convex;

INLINE Convex convex_of(const global Shape *shape, const global float4 *geometry, uint piece) {
    Convex convex = {LOAD3(shape->half_size), shape->radius, shape->kind,
                     geometry + shape->first_row + piece * (DIMENSIONS == 3 ? TRIANGLE_ROWS : SEGMENT_ROWS)};
    return convex;
}

INLINE Convex round_convex(float radius, float half_length) {
    Convex convex = {(float3)(0, half_length, 0), radius, SHAPE_ROUND, 0};
    return convex;
}

// These two are for hulls and the pieces of meshes.
INLINE uint listed_vertex_count(const Convex *convex) {
    return convex->kind == SHAPE_HULL ? ((const global HullHeader *)convex->rows)->vertex_count : DIMENSIONS;
}

INLINE float3 listed_vertex(const Convex *convex, uint index) {
    float4 row = convex->rows[index + (convex->kind == SHAPE_HULL)];
    return (float3)(row.xy, DIMENSIONS == 3 ? row.z : 0);
}

INLINE void convex_extent(const Convex *convex, Frame at, float3 *low, float3 *high) {
    Axes axes = axes_of(at.rotation);
    float3 most = axes_outer(axes_absolute(axes), convex->half_size) + convex->radius, least = -most;
    if (convex->kind > SHAPE_BOX) {
        least = HUGE_LENGTH, most = -HUGE_LENGTH;
        for (uint i = 0, count = listed_vertex_count(convex); i < count; i++) {
            float3 vertex = axes_outer(axes, listed_vertex(convex, i));
            least = min(least, vertex), most = max(most, vertex);
        }
    }
    *low = at.position + least, *high = at.position + most;
}

// How far it reaches along a unit direction in its own frame.
INLINE float convex_support(const Convex *convex, float3 direction) {
    if (convex->kind <= SHAPE_BOX) {
        return dot(fabs(direction), convex->half_size) + convex->radius;
    }
    float most = -HUGE_LENGTH;
    for (uint i = 0, count = listed_vertex_count(convex); i < count; i++) {
        most = max(most, dot(listed_vertex(convex, i), direction));
    }
    return most;
}

// The lowest that it comes along a direction, when it is placed by a frame.
INLINE float convex_lowest(const Convex *convex, Frame at, float3 direction) {
    return dot(at.position, direction) - convex_support(convex, -turn_back(at.rotation, direction));
}

// By how much a corner or an edge must beat a face. This near, rounding decides their direction, and a ray down the
// seam of two triangles would miss both.
INLINE float corner_handicap(float distance, float3 place) {
    float noise = 1e-5f + 5e-7f * largest(fabs(place));
    return distance < 20 * noise ? noise : 0;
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

INLINE float deepest_point(const Contact *contact) {
    float deepest = HUGE_LENGTH;
    for (uint i = 0; i < contact->count; i++) {
        deepest = min(deepest, contact->points[i].w);
    }
    return deepest;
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
