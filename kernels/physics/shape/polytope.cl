// One view of boxes, hulls and triangles as vertices, faces and edges.
#pragma once

#include "kernels/physics/shape/convex.cl"

#if DIMENSIONS == 3

// The topologies of a box and of a triangle, laid out like a hull's. A box's vertex has a bit for each positive axis.
#define TRIANGLE_TOPOLOGY 43
// clang-format off
constant uint fixed_topologies[] = {
    HULL_EDGE(0, 4, 0, 2), HULL_EDGE(4, 6, 0, 5), HULL_EDGE(6, 2, 0, 3), HULL_EDGE(2, 0, 0, 4),
    HULL_EDGE(1, 3, 1, 4), HULL_EDGE(3, 7, 1, 3), HULL_EDGE(7, 5, 1, 5), HULL_EDGE(5, 1, 1, 2),
    HULL_EDGE(0, 1, 2, 4), HULL_EDGE(5, 4, 2, 5), HULL_EDGE(6, 7, 3, 5), HULL_EDGE(3, 2, 3, 4),
    0, 4, 8, 12, 16, 20, 24,
    0, 4, 6, 2,  1, 3, 7, 5,  0, 1, 5, 4,  2, 6, 7, 3,  0, 2, 3, 1,  4, 5, 7, 6,

    HULL_EDGE(0, 1, 0, 1), HULL_EDGE(1, 2, 0, 1), HULL_EDGE(2, 0, 0, 1),
    0, 3, 6,
    0, 1, 2,  0, 2, 1};
// clang-format on

typedef struct Polytope {
    float3 half_size;
    const global float4 *rows; // the vertices, the planes and a hull's topology
    uint kind, vertex_count, face_count, edge_count;
} Polytope;

INLINE void polytope_of(const Convex *convex, Polytope *p) {
    bool is_box = convex->kind == SHAPE_BOX;
    p->half_size = convex->half_size, p->rows = convex->rows, p->kind = convex->kind;
    p->vertex_count = is_box ? 8 : 3, p->face_count = is_box ? 6 : 2, p->edge_count = is_box ? 12 : 3;
    if (convex->kind == SHAPE_HULL) {
        const global HullHeader *header = (const global HullHeader *)p->rows++;
        p->vertex_count = header->vertex_count, p->face_count = header->face_count, p->edge_count = header->edge_count;
    }
}

INLINE float3 vertex_of(const Polytope *p, uint index) {
    return p->kind == SHAPE_BOX ? (((uint3)index & (uint3)(1, 2, 4)) != 0 ? p->half_size : -p->half_size)
                                : p->rows[index].xyz;
}

INLINE float4 plane_of(const Polytope *p, uint face) {
    if (p->kind != SHAPE_BOX) {
        return p->rows[p->vertex_count + face];
    }
    float3 axis = (uint3)(face / 2) == (uint3)(0, 1, 2) ? (float3)1 : (float3)0;
    return (float4)(face & 1 ? axis : -axis, dot(axis, p->half_size));
}

INLINE uint topology_word(const Polytope *p, uint index) {
    return p->kind == SHAPE_HULL ? ((const global uint *)(p->rows + p->vertex_count + p->face_count))[index]
                                 : fixed_topologies[index + (p->kind == SHAPE_BOX ? 0 : TRIANGLE_TOPOLOGY)];
}

typedef struct PolytopeEdge {
    uint from, to;    // vertices
    uint left, right; // faces
} PolytopeEdge;

INLINE PolytopeEdge edge_of(const Polytope *p, uint edge) {
    uint word = topology_word(p, edge);
    return (PolytopeEdge){word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24};
}

INLINE Segment segment_of(const Polytope *p, PolytopeEdge edge) {
    float3 start = vertex_of(p, edge.from);
    return (Segment){start, vertex_of(p, edge.to) - start};
}

// A face's range in the corner list.
INLINE uint2 corners_of(const Polytope *p, uint face) {
    return (uint2)(topology_word(p, p->edge_count + face), topology_word(p, p->edge_count + face + 1));
}

INLINE float3 corner_of(const Polytope *p, uint corner) {
    return vertex_of(p, topology_word(p, p->edge_count + p->face_count + 1 + corner));
}

// Clips a segment to a face's outline, as seen along `view` from outside. Returns the interval of fractions that is
// left, with lo above hi if none is. The slack widens the face.
OUTLINE float2 clip_to_outline(const Polytope *p, uint face, float3 view, float3 start, float3 span, float slack) {
    uint2 corners = corners_of(p, face);
    float2 kept = (float2)(0, 1);
    float3 last = corner_of(p, corners.hi - 1);
    for (uint i = corners.lo; i < corners.hi && kept.lo <= kept.hi; i++) {
        float3 corner = corner_of(p, i), outward = cross(corner - last, view);
        float excess = dot(start - corner, outward) - slack * norm(outward), rate = dot(span, outward);
        if (excess > 0 && excess + rate > 0) {
            kept = (float2)(1, 0);
        } else if (excess > 0) {
            kept.lo = max(kept.lo, -excess / rate);
        } else if (excess + rate > 0) {
            kept.hi = min(kept.hi, -excess / rate);
        }
        last = corner;
    }
    return kept;
}

OUTLINE bool is_over_face(const Polytope *p, uint face, float3 view, float3 point, float slack) {
    uint2 corners = corners_of(p, face);
    float3 last = corner_of(p, corners.hi - 1);
    bool is_outside = false;
    for (uint i = corners.lo; i < corners.hi; i++) {
        float3 corner = corner_of(p, i), outward = cross(corner - last, view);
        is_outside |= dot(point - corner, outward) > (slack == 0 ? 0 : slack * norm(outward));
        last = corner;
    }
    return !is_outside;
}

typedef struct SegmentFractions {
    float on_a, on_b;
} SegmentFractions;

// The closest points of two segments, as fractions. Segment a must have a length.
INLINE SegmentFractions closest_fractions(float3 start_a, float3 span_a, float3 start_b, float3 span_b) {
    float3 between = start_b - start_a, across = cross(span_a, span_b);
    float aa = dot(span_a, span_a), bb = dot(span_b, span_b), area = dot(across, across);
    float s = area > 1e-12f * aa * bb ? clamp(dot(cross(between, span_b), across) / area, 0.0f, 1.0f) : 0;
    float t = bb > 0 ? clamp(dot(span_a * s - between, span_b) / bb, 0.0f, 1.0f) : 0;
    return (SegmentFractions){clamp(dot(between + span_b * t, span_a) / aa, 0.0f, 1.0f), t};
}

#endif
