// The SAT's edge query. Two edges can separate two polytopes only if their arcs cross on the Gauss map.
#pragma once

#include "kernels/physics/shape/polytope_lanes.cl"

#if DIMENSIONS == 3

#define MAX_HULL_EDGES 186
// Edges whose squared sine is less than this are parallel, and give no axis.
#define MIN_SQUARED_SINE 1e-6f

typedef struct EdgeQuery {
    float3 normal;
    float3 on_b;
    float gap;
} EdgeQuery;

// Tests a capsule's segment against each edge of a.
INLINE void query_segment(const Polytope *a, float3 start, float3 span, EdgeQuery *best) {
    for (uint i = 0; i < a->edge_count; i++) {
        PolytopeEdge edge = edge_of(a, i);
        float lean = dot(plane_of(a, edge.left).xyz, span);
        if (lean * dot(plane_of(a, edge.right).xyz, span) >= 0) {
            continue;
        }
        Segment own = segment_of(a, edge);
        float3 across = cross(own.span, span), normal = across * (sign_of(lean) / norm(across));
        float gap = dot(start - own.start, normal);
        if (dot(across, across) >= MIN_SQUARED_SINE * dot(own.span, own.span) * dot(span, span) && gap > best->gap) {
            *best = (EdgeQuery){normal, start + span * closest_fractions(own.start, own.span, start, span).on_b, gap};
        }
    }
}

typedef struct EdgeList {
    uint count;
    uchar edges[MAX_HULL_EDGES];
} EdgeList;

// Lists the edges whose axes could show a gap above `least`, given two points of the other shape. Such an axis is a
// positive sum of the normals of the edge's two faces, so one of those must have about that height under any point.
OUTLINE void list_edges_under(const Polytope *p, float3 one, float3 other, float least, EdgeList *list) {
    uint count = 0;
    FOR_LANE_GROUPS (first, p->edge_count) {
        PolytopeEdges edges = edges_from(p, first);
        Planes left = planes_of(p, edges.left), right = planes_of(p, edges.right);
        Real height = lane_min(lane_max(heights_over(left, one), heights_over(right, one)),
                               lane_max(heights_over(left, other), heights_over(right, other)));
        // Round a sharp edge, a point is further away than it is high.
        Real needed = lane_min(least, least * (0.499f + 0.5f * vec_dot(left.normal, right.normal)));
        for (uint bits = lane_bits(height >= needed) & lanes_from(first, p->edge_count); bits; bits &= bits - 1) {
            list->edges[count++] = first + lowest_bit(bits);
        }
    }
    list->count = count;
}

typedef struct EdgePair {
    uint of_a, of_b;
    float side; // 1 or -1: which way from a to b the cross product of a's edge and b's points
    float gap;  // -HUGE_LENGTH for none
} EdgePair;

// Finds the listed pair of edges with the widest gap. a's edges go in the lanes, and `a_at` places a in b's frame.
OUTLINE EdgePair widest_edge_pair(const Polytope *a, const EdgeList *of_a, const Polytope *b, const EdgeList *of_b,
                                  Frame a_at) {
    Axes axes = axes_of(a_at.rotation);
    Largest widest = NONE_LARGEST;
    FOR_LANE_GROUPS (first, of_a->count) {
        Indices listed = {items_from(first, of_a->count)};
        UNROLL FOR_EACH_LANE (lane) {
            listed.lane[lane] = of_a->edges[listed.lane[lane]];
        }
        PolytopeEdges edges = edges_in(topology_words(a, listed.all));
        Vec from = vertices_of(a, edges.from), along = from_axes(axes, vec_sub(vertices_of(a, edges.to), from));
        Vec left = from_axes(axes, planes_of(a, edges.left).normal),
            right = from_axes(axes, planes_of(a, edges.right).normal);
        from = vec_add(from_axes(axes, from), splat(a_at.position));
        for (uint i = 0; i < of_b->count; i++) {
            PolytopeEdge edge = edge_of(b, of_b->edges[i]);
            Segment other = segment_of(b, edge);
            Vec span = splat(other.span);
            Real lean = vec_dot(left, span);
            Mask crosses = lean * vec_dot(right, span) < 0;
            crosses &= lean * vec_dot(splat(plane_of(b, edge.left).xyz), along) >= 0;
            crosses &= lean * vec_dot(splat(plane_of(b, edge.right).xyz), along) <= 0;
            // Most lane groups have a crossing, so only one lane gains from skipping the rest.
            if (LANES == 1 && !any_lane(crosses)) {
                continue;
            }
            Vec across = vec_cross(along, span);
            Real squared = vec_dot(across, across),
                 gap = vec_dot(vec_sub(splat(other.start), from), across) / sqrt(squared);
            crosses &= squared >= MIN_SQUARED_SINE * dot(other.span, other.span) * vec_dot(along, along);
            keep_largest(&widest, crosses ? (lean < 0 ? -gap : gap) : (Real)-HUGE_LENGTH,
                         listed.all | (uint)of_b->edges[i] << 8 | (lean < 0 ? (Index)(1 << 16) : (Index)0));
        }
    }
    uint lane = top_lane(widest.value), item = in_lane(widest.item, lane);
    return (EdgePair){item & 255, item >> 8 & 255, item >> 16 ? -1 : 1, real_in_lane(widest.value, lane)};
}

// Two edges in a's frame, and their closest points.
typedef struct Crossing {
    Segment a, b;
    float3 normal; // along their cross product; 0 if they are parallel
    float3 on_a, on_b;
    bool is_interior; // neither point is an end
} Crossing;

INLINE Crossing crossing_of(const Polytope *a, PolytopeEdge of_a, const Polytope *b, PolytopeEdge of_b, float3 position,
                            Axes axes) {
    Segment own = segment_of(a, of_a), other = segment_of(b, of_b);
    other = (Segment){position + axes_mul(axes, other.start), axes_mul(axes, other.span)};
    float3 across = cross(own.span, other.span);
    bool is_parallel =
        dot(across, across) < 0.5f * MIN_SQUARED_SINE * dot(own.span, own.span) * dot(other.span, other.span);
    SegmentFractions closest = closest_fractions(own.start, own.span, other.start, other.span);
    return (Crossing){own,
                      other,
                      is_parallel ? 0.0f : across / norm(across),
                      own.start + own.span * closest.on_a,
                      other.start + other.span * closest.on_b,
                      min(closest.on_a, closest.on_b) > 0 && max(closest.on_a, closest.on_b) < 1};
}

#endif
