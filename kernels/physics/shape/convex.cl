// One convex piece of a shape, its support function, and the contact that the narrow phase finds between two pieces.
#pragma once

#include "kernels/physics/math.cl"

// SAT bias. A face gives a steadier manifold than an edge pair, and a's face than b's, so each wins a near tie.
#ifndef FACE_BIAS
#define FACE_BIAS 5e-4f
#endif
// Widens the reference face, so that flush edges survive clipping.
#define CLIP_TOLERANCE 1e-4f

typedef struct Segment {
    float3 start, span;
} Segment;

typedef struct Convex {
    float3 half_size;
    float radius;
    uint kind;
    const global float4 *rows; // of a hull, or of one piece of a mesh
} Convex;

INLINE Convex convex_of(const global Shape *shape, const global float4 *geometry, uint piece) {
    return (Convex){LOAD3(shape->half_size), shape->radius, shape->kind,
                    geometry + shape->first_row + piece * (DIMENSIONS == 3 ? TRIANGLE_ROWS : SEGMENT_ROWS)};
}

INLINE Convex round_convex(float radius, float half_length) {
    return (Convex){(float3)(0, half_length, 0), radius, SHAPE_ROUND, 0};
}

// Hulls and mesh pieces list their vertices in the geometry pool. Other kinds are given by half_size and radius.
INLINE bool lists_vertices(const Convex *convex) {
    return IS_LISTED_KIND(convex->kind);
}

INLINE bool is_cylinder(const Convex *convex) {
    return DIMENSIONS == 3 && convex->kind == SHAPE_CYLINDER;
}

INLINE uint listed_vertex_count(const Convex *convex) {
    return convex->kind == SHAPE_HULL ? ((const global HullHeader *)convex->rows)->vertex_count : DIMENSIONS;
}

INLINE float3 listed_vertex(const Convex *convex, uint index) {
    float4 row = convex->rows[index + (convex->kind == SHAPE_HULL)];
    return (float3)(row.xy, DIMENSIONS == 3 ? row.z : 0);
}

// The support distance along a unit direction in the piece's own frame.
INLINE float convex_support(const Convex *convex, float3 direction) {
    if (is_cylinder(convex)) {
        return convex->half_size.y * fabs(direction.y) + convex->half_size.x * sqrt(dot(direction.xz, direction.xz));
    }
    if (!lists_vertices(convex)) {
        return dot(fabs(direction), convex->half_size) + convex->radius;
    }
    float most = -HUGE_LENGTH;
    for (uint i = 0, count = listed_vertex_count(convex); i < count; i++) {
        most = max(most, dot(listed_vertex(convex, i), direction));
    }
    return most;
}

// The least projection of the piece on a direction, when it is placed at a frame.
INLINE float min_projection(const Convex *convex, Frame at, float3 direction) {
    return dot(at.position, direction) - convex_support(convex, -inv_rotate_vec(at.rotation, direction));
}

// By how much a vertex or edge axis must beat a face axis. At tiny distances rounding decides their direction, and a
// ray down the shared edge of two triangles would miss both.
INLINE float vertex_axis_bias(float distance, float3 place) {
    float noise = 1e-5f + 5e-7f * max_of(fabs(place));
    return distance < 20 * noise ? noise : 0;
}

// Names the face or the two edges that gave a separating axis of two polytopes, so that the next test can try it first.
// It fits in 18 bits, and 0 is none.
INLINE uint cached_axis(uint kind, uint first, uint second) {
    return kind << 16 | first << 8 | second;
}

// The speculative contact distance: a margin, plus the gap that b's motion closes.
typedef struct Range {
    float3 motion;
    float margin;
} Range;

INLINE float range_along(Range range, float3 normal) {
    return range.margin + max(0.0f, -dot(range.motion, normal));
}

// The last float of a point or an axis is its separation. That of a plane is its offset along its outward normal.
#define SEPARATION(v) (v).w
#define PLANE_OFFSET(plane) (plane).w

// In a's frame. The normal and the gap are always set, and form a separating axis: along the normal, no point of b is
// nearer to a than the gap.
typedef struct Contact {
    float4 points[MAX_POINTS]; // on b's surface, each with its separation
    float3 normal;             // from a to b
    float gap;                 // negative when they overlap
    uint count;
    uint axis; // to cache
} Contact;

// Returns whether the gap is within the speculative distance, so that points are needed.
INLINE bool contact_begin(Contact *contact, float3 normal, float gap, Range range) {
    contact->normal = normal;
    contact->gap = gap;
    contact->count = contact->axis = 0;
    return gap <= range_along(range, normal);
}

INLINE void contact_add(Contact *contact, float3 on_b, float separation, Range range) {
    if (separation <= range_along(range, contact->normal)) {
        contact->points[contact->count++] = (float4)(on_b, separation);
    }
}

INLINE float min_separation(const Contact *contact) {
    float deepest = HUGE_LENGTH;
    for (uint i = 0; i < contact->count; i++) {
        deepest = min(deepest, SEPARATION(contact->points[i]));
    }
    return deepest;
}

// The range as seen from b, for colliding with the roles swapped.
INLINE Range range_swapped(Range range, Frame b) {
    range.motion = -inv_rotate_vec(b.rotation, range.motion);
    return range;
}

// Converts a contact that was found with the roles swapped into a's frame.
INLINE void contact_swap(Contact *contact, Frame b) {
    for (uint i = 0; i < contact->count; i++) {
        float4 point = contact->points[i];
        contact->points[i].xyz = transform_point(b, point.xyz - contact->normal * SEPARATION(point));
    }
    contact->normal = -rotate_vec(b.rotation, contact->normal);
}

// Keeps four candidates: the deepest, the furthest from it, and the one on each side that adds the most area.
INLINE void reduce_manifold(Contact *contact, const float4 *candidates, uint count) {
    if (count <= MAX_POINTS) {
        for (contact->count = 0; contact->count < count; contact->count++) {
            contact->points[contact->count] = candidates[contact->count];
        }
        return;
    }
    float4 deepest = candidates[0];
    for (uint i = 1; i < count; i++) {
        // Rounding must not pick the corner, or a resting manifold would change at each rebuild.
        deepest = SEPARATION(candidates[i]) < SEPARATION(deepest) - 1e-4f ? candidates[i] : deepest;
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
