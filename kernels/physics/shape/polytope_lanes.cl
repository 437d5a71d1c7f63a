// Searches a polytope with a vertex, a face or an edge in each SIMD lane.
#pragma once

#include "kernels/compute/lane_math.cl"
#include "kernels/physics/shape/polytope.cl"

#if DIMENSIONS == 3

#define FOR_LANE_GROUPS(first, count) for (uint first = 0; first < (count); first += LANES)

INLINE Vec splat(float3 v) {
    return vec(v.x, v.y, v.z);
}

INLINE Vec along_axes(Axes axes, Vec v) {
    return vec(vec_dot(splat(axes.x), v), vec_dot(splat(axes.y), v), vec_dot(splat(axes.z), v));
}

INLINE Vec from_axes(Axes axes, Vec v) {
    return vec_add_scaled(vec_add_scaled(vec_scale(splat(axes.x), v.x), splat(axes.y), v.y), splat(axes.z), v.z);
}

// Lanes past the end repeat the last item.
INLINE Index items_from(uint first, uint count) {
    return min(first + LANE_NUMBERS, (Index)(count - 1));
}

// A bit for each lane that is not past the end.
INLINE uint lanes_from(uint first, uint count) {
    return (1U << min(count - first, (uint)LANES)) - 1;
}

INLINE uint in_lane(Index all, uint lane) {
    Indices indices = {all};
    return indices.lane[lane];
}

INLINE float real_in_lane(Real all, uint lane) {
    return as_float(in_lane(as_index(all), lane));
}

INLINE float3 vec_in_lane(Vec all, uint lane) {
    return (float3)(real_in_lane(all.x, lane), real_in_lane(all.y, lane), real_in_lane(all.z, lane));
}

// The first lane with the largest value.
INLINE uint top_lane(Real values) {
#if LANES == 1
    (void)values;
    return 0;
#else
#if LANES == 16
    float8 eight = values.lo > values.hi ? values.lo : values.hi;
#else
    float8 eight = values;
#endif
    float4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    float2 two = four.lo > four.hi ? four.lo : four.hi;
    return lowest_bit(lane_bits(values == (two.x > two.y ? two.x : two.y))) % LANES;
#endif
}

// Each lane's largest value so far, and the item that had it.
typedef struct Largest {
    Real value;
    Index item;
} Largest;

#define NONE_LARGEST ((Largest){-HUGE_LENGTH, 0})

INLINE void keep_largest(Largest *largest, Real value, Index item) {
    largest->item = value > largest->value ? item : largest->item;
    largest->value = lane_max(value, largest->value);
}

INLINE uint largest_item(Largest largest) {
    return in_lane(largest.item, top_lane(largest.value));
}

typedef struct Planes {
    Vec normal;
    Real offset;
} Planes;

INLINE Planes gather_planes(const global float4 *rows, Index row) {
#if LANES > 1
    Real fields[4];
    gather_four(rows, 1, row, fields);
    return (Planes){vec(fields[0], fields[1], fields[2]), fields[3]};
#else
    return (Planes){splat(rows[row].xyz), PLANE_OFFSET(rows[row])};
#endif
}

// Consecutive rows, which are cheaper to load.
INLINE Planes planes_from(const global float4 *rows, uint first, uint count) {
    return first + LANES <= count ? gather_planes(rows + first, LANE_NUMBERS)
                                  : gather_planes(rows, items_from(first, count));
}

INLINE Vec gather_points(const global float4 *rows, Index row) {
    return gather_planes(rows, row).normal;
}

INLINE Real heights_over(Planes planes, float3 point) {
    return vec_dot(planes.normal, splat(point)) - planes.offset;
}

INLINE Vec vertices_of(const Polytope *p, Index vertex) {
    if (p->kind != SHAPE_BOX) {
        return gather_points(p->rows, vertex);
    }
    Vec size = splat(p->half_size);
    return vec((vertex & 1) != 0 ? size.x : -size.x, (vertex & 2) != 0 ? size.y : -size.y,
               (vertex & 4) != 0 ? size.z : -size.z);
}

INLINE Planes planes_of(const Polytope *p, Index face) {
    if (p->kind != SHAPE_BOX) {
        return gather_planes(p->rows + p->vertex_count, face);
    }
    Vec axis =
        vec(face / 2 == 0 ? (Real)1 : (Real)0, face / 2 == 1 ? (Real)1 : (Real)0, face / 2 == 2 ? (Real)1 : (Real)0);
    return (Planes){vec_scale(axis, (face & 1) != 0 ? (Real)1 : (Real)-1), vec_dot(axis, splat(p->half_size))};
}

INLINE Planes faces_from(const Polytope *p, uint first) {
    return p->kind == SHAPE_BOX ? planes_of(p, items_from(first, p->face_count))
                                : planes_from(p->rows + p->vertex_count, first, p->face_count);
}

INLINE Index topology_words(const Polytope *p, Index index) {
    if (p->kind == SHAPE_HULL) {
        return gather_index((const global uint *)(p->rows + p->vertex_count + p->face_count), index);
    }
    Indices words = {index + (p->kind == SHAPE_BOX ? 0 : TRIANGLE_TOPOLOGY)};
    UNROLL FOR_EACH_LANE (lane) {
        words.lane[lane] = fixed_topologies[words.lane[lane]];
    }
    return words.all;
}

typedef struct PolytopeEdges {
    Index from, to, left, right;
} PolytopeEdges;

INLINE PolytopeEdges edges_in(Index words) {
    return (PolytopeEdges){words & 255, words >> 8 & 255, words >> 16 & 255, words >> 24};
}

INLINE PolytopeEdges edges_from(const Polytope *p, uint first) {
#if LANES > 1
    // A hull's corners follow its edges, so this never reads beyond its rows.
    if (p->kind == SHAPE_HULL) {
        Index words = WIDE(vload)(0, (const global uint *)(p->rows + p->vertex_count + p->face_count) + first);
        return edges_in(first + LANE_NUMBERS < p->edge_count ? words : (Index)0);
    }
#endif
    return edges_in(topology_words(p, items_from(first, p->edge_count)));
}

INLINE Vec corners_at(const Polytope *p, Index corner) {
    return vertices_of(p, topology_words(p, p->edge_count + p->face_count + 1 + corner));
}

// The support vertex along a direction, of `count` that are listed in rows.
INLINE uint top_row(const global float4 *rows, uint count, float3 direction) {
    if (count == 3) {
        float3 heights =
            (float3)(dot(rows[0].xyz, direction), dot(rows[1].xyz, direction), dot(rows[2].xyz, direction));
        return heights.x >= max(heights.y, heights.z) ? 0 : heights.y >= heights.z ? 1 : 2;
    }
    Largest top = NONE_LARGEST;
    FOR_LANE_GROUPS (first, count) {
        Index vertex = items_from(first, count);
        keep_largest(&top, vec_dot(planes_from(rows, first, count).normal, splat(direction)), vertex);
    }
    return largest_item(top);
}

// Of the faces at the support vertex along a direction, the one whose normal is nearest to it.
OUTLINE uint supporting_face(const Polytope *p, float3 direction) {
    if (p->kind == SHAPE_MESH) {
        return dot(plane_of(p, 0).xyz, direction) < 0;
    }
    if (p->kind == SHAPE_BOX) {
        float3 axis = largest_axis(fabs(direction));
        return (uint)(2 * axis.y + 4 * axis.z) + (dot(axis, direction) > 0);
    }
    uint top = top_row(p->rows, p->vertex_count, direction), best = 0;
    float most = -HUGE_LENGTH;
    FOR_LANE_GROUPS (first, p->edge_count) {
        PolytopeEdges edges = edges_from(p, first);
        Indices faces = {edges.from == top ? edges.left : edges.right};
        uint bits = lane_bits((edges.from == top) | (edges.to == top)) & lanes_from(first, p->edge_count);
        for (; bits; bits &= bits - 1) {
            uint face = faces.lane[lowest_bit(bits)];
            float facing = dot(plane_of(p, face).xyz, direction);
            best = facing > most ? face : best, most = max(most, facing);
        }
    }
    return best;
}

// clip_to_outline, for a segment in each lane. Nothing is left where `low` is above `high`.
INLINE void clip_lanes_to_outline(const Polytope *p, uint face, float3 view, Vec start, Vec span, float slack,
                                  Real *low, Real *high) {
    uint2 corners = corners_of(p, face);
    float3 last = corner_of(p, corners.hi - 1);
    *low = 0, *high = 1;
    for (uint i = corners.lo; i < corners.hi; i++) {
        float3 corner = corner_of(p, i), outward = cross(corner - last, view);
        Real excess = vec_dot(vec_sub(start, splat(corner)), splat(outward)) - slack * norm(outward);
        Real rate = vec_dot(span, splat(outward)), crossing = -excess / rate;
        Mask starts_out = excess > 0, ends_out = excess + rate > 0;
        *low = starts_out ? lane_max(*low, ends_out ? (Real)2 : crossing) : *low;
        *high = (ends_out & !starts_out) ? lane_min(*high, crossing) : *high;
        last = corner;
    }
}

#endif
