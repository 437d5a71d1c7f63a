// The axis that best separates a cylinder from any piece. As for polytopes, every axis that could be the true one is
// tested, and the widest gap is kept. GJK would need no cases, but on a curved surface its normal is only as good as
// the square root of its tolerance, and a wheel would feel that as bumps.
#pragma once

#include "kernels/physics/collision/collide_polytopes.cl"
#include "kernels/physics/shape/cylinder.cl"

#if DIMENSIONS == 3

#define RIM_BISECTIONS 20

// In a's frame.
typedef struct CylinderQuery {
    const Convex *a;
    Cylinder b;
    float3 normal, on_b;
    float gap;
    float mismatch; // how far a's point is from facing on_b; about 0 if the axis is a local optimum
    float noise;    // the rounding error of a gap
} CylinderQuery;

INLINE Cylinder own_cylinder(const Convex *convex) {
    return cylinder_at(convex, frame(0, NO_ROTATION));
}

// Tests an axis, given the points of a and b that would be closest if it were the true one. An earlier axis wins a tie,
// so that faces keep their exact normals. Returns its gap.
OUTLINE float test_axis(CylinderQuery *query, float3 normal, float3 on_a, float3 on_b) {
    float gap = dot(query->b.centre, normal) - cylinder_extent(&query->b, normal) - convex_support(query->a, normal);
    float mismatch = norm(on_b - on_a - normal * gap);
    if (gap > query->gap + query->noise) {
        query->normal = normal, query->gap = gap, query->mismatch = HUGE_LENGTH;
    }
    if (gap >= query->gap - query->noise && mismatch < query->mismatch) {
        query->on_b = on_b, query->mismatch = mismatch;
    }
    return gap;
}

INLINE float3 support_point(const Convex *convex, float3 direction) {
    Axes unturned = axes_of(NO_ROTATION);
    Cylinder cylinder = own_cylinder(convex);
    return convex->kind == SHAPE_CYLINDER
               ? rim_point(&cylinder, direction)
               : support_against(convex, 0, &unturned, -direction) + direction * convex->radius;
}

INLINE void test_caps(CylinderQuery *query) {
    const Cylinder *b = &query->b;
    for (int side = -1; side < 2; side += 2) {
        float3 normal = b->axis * (float)side, on_a = support_point(query->a, normal);
        float3 below_cap = on_a - normal * (dot(on_a - b->centre, normal) + b->half_height);
        test_axis(query, normal, on_a, nearest_in_cylinder(b, below_cap));
    }
}

// A vertex of a, or an end of its core, against b's side and rim.
OUTLINE void test_vertex(CylinderQuery *query, float3 vertex) {
    const Cylinder *b = &query->b;
    float3 offset = vertex - b->centre, out = radial_towards(offset, b->axis);
    float height = dot(offset, b->axis), level = clamp(height, -b->half_height, b->half_height);
    float3 on_b = b->centre + b->axis * level + out * b->radius;
    test_axis(query, -out, vertex - out * query->a->radius, on_b);
    float beyond = dot(offset, out) - b->radius;
    if (beyond > 0 && height != level) {
        float3 normal = -normalize_or(out * beyond + b->axis * (height - level), out);
        test_axis(query, normal, vertex + normal * query->a->radius, on_b);
    }
}

// The point of b that an axis from a segment ends at.
INLINE float3 point_facing(const Cylinder *b, LineAxis axis, Segment segment) {
    float3 span = b->axis * (2 * b->half_height), start = axis.point - 0.5f * span;
    return axis.is_side ? start + span * closest_fractions(start, span, segment.start, segment.span).on_a : axis.point;
}

INLINE float3 nearest_on_segment(Segment segment, float3 point) {
    float fraction = dot(point - segment.start, segment.span) / dot(segment.span, segment.span);
    return segment.start + segment.span * clamp(fraction, 0.0f, 1.0f);
}

INLINE float distance_from_segment(Segment segment, float3 point) {
    return norm(nearest_on_segment(segment, point) - point);
}

// An edge of a, or its core grown by a radius, against b's side and rims. Only normals that lean towards both `left`
// and `right` can leave a there.
OUTLINE void test_edge(CylinderQuery *query, Segment edge, float radius, float3 left, float3 right) {
    LineAxis axes[4];
    // In an overlap, all of a thin b may be behind the edge.
    uint count = axes_from_line(&query->b, edge.start, normalize_or(edge.span, 0), query->gap < 0, axes);
    for (uint i = 0; i < count; i++) {
        float3 normal = axes[i].normal;
        if (min(dot(normal, left), dot(normal, right)) > -1e-3f) {
            float3 on_b = point_facing(&query->b, axes[i], edge);
            test_axis(query, normal, nearest_on_segment(edge, on_b) + normal * radius, on_b);
        }
    }
}

INLINE Segment core_of(const Convex *convex) {
    return (Segment){(float3)(0, -convex->half_size.y, 0), (float3)(0, 2 * convex->half_size.y, 0)};
}

INLINE void query_round(CylinderQuery *query) {
    Segment core = core_of(query->a);
    test_caps(query);
    test_vertex(query, core.start);
    if (core.span.y > 0) {
        test_vertex(query, -core.start);
        test_edge(query, core, query->a->radius, 0, 0);
    }
}

// Beyond the range, the gap is only a lower bound.
INLINE bool is_out_of_range(const CylinderQuery *query, Range range) {
    return query->gap > range_along(range, query->normal);
}

INLINE void query_polytope(CylinderQuery *query, const Polytope *a, Range range) {
    const Cylinder *b = &query->b;
    uint face = 0;
    for (uint i = 0; i < a->face_count; i++) {
        float4 plane = plane_of(a, i);
        float gap = height_over(plane, b->centre) - cylinder_extent(b, plane.xyz);
        if (gap > query->gap) {
            face = i, query->gap = gap, query->normal = plane.xyz;
        }
    }
    query->on_b = rim_point(b, -query->normal);
    // A deeper point may be behind a thin a, of which b only touches an edge.
    bool is_shallow = query->gap > -0.1f * min(b->radius, b->half_height);
    if (is_out_of_range(query, range) ||
        (is_shallow && is_over_face(a, face, query->normal, query->on_b, min(query->gap, 0.0f)))) {
        return;
    }
    test_caps(query);
    if (is_out_of_range(query, range)) {
        return;
    }
    // The edge that is nearest to b cannot be much further from its centre than the edge that is nearest to that.
    float reach = HUGE_LENGTH;
    for (uint i = 0; i < a->edge_count; i++) {
        reach = min(reach, distance_from_segment(segment_of(a, edge_of(a, i)), b->centre));
    }
    reach += b->radius + b->half_height + max(-query->gap, 0.0f);
    for (uint i = 0; i < a->edge_count; i++) {
        PolytopeEdge edge = edge_of(a, i);
        Segment segment = segment_of(a, edge);
        if (distance_from_segment(segment, b->centre) <= reach) {
            float3 along = normalize_or(segment.span, 0);
            test_edge(query, segment, 0, cross(along, plane_of(a, edge.left).xyz),
                      cross(plane_of(a, edge.right).xyz, along));
        }
    }
    // Of the vertices outside b, only the nearest can give the axis.
    float least = HUGE_LENGTH;
    uint nearest = 0;
    for (uint i = 0; i < a->vertex_count; i++) {
        float3 vertex = vertex_of(a, i);
        float distance = norm(nearest_in_cylinder(b, vertex) - vertex);
        if (distance <= query->noise) {
            test_vertex(query, vertex);
        } else if (distance < least) {
            least = distance, nearest = i;
        }
    }
    test_vertex(query, vertex_of(a, nearest));
}

// Tests the axes between b and the tangent of a's rim at an azimuth. Returns the widest gap, and in y the side to which
// the azimuth must turn to widen it.
OUTLINE float2 test_rim_tangent(CylinderQuery *query, float height, float3 out) {
    float3 on_a = out * query->a->half_size.x + (float3)(0, height, 0), tangent = (float3)(-out.z, 0, out.x);
    float length = query->a->half_size.x + query->b.radius + query->b.half_height;
    LineAxis axes[4];
    float2 best = (float2)(-HUGE_LENGTH, 0);
    for (uint i = 0, count = axes_from_line(&query->b, on_a, tangent, false, axes); i < count; i++) {
        float3 on_b = point_facing(&query->b, axes[i], (Segment){on_a - tangent * length, tangent * (2 * length)});
        float gap = test_axis(query, axes[i].normal, on_a, on_b);
        best = gap > best.x ? (float2)(gap, sign_of(dot(on_b - on_a, tangent))) : best;
    }
    return best;
}

// The distance between two circles has no closed form, so this bisects for the azimuth on a's rim, uphill from `out`.
OUTLINE void search_rim(CylinderQuery *query, float height, float3 out) {
    float2 best = test_rim_tangent(query, height, out);
    float3 limit = (float3)(-out.z, 0, out.x) * best.y;
    limit = normalize_or(limit - 4.0f * out, limit);
    for (int step = 0; step < RIM_BISECTIONS; step++) {
        float3 middle = normalize_or(out + limit, out);
        float2 tried = test_rim_tangent(query, height, middle);
        if (tried.x < best.x - query->noise) {
            limit = middle;
        } else {
            limit = tried.y == best.y ? limit : out;
            out = middle, best = tried;
        }
    }
}

INLINE float distance_from_rim(const Cylinder *c, float3 point) {
    return norm(rim_point(c, point - c->centre) - point);
}

INLINE void query_cylinder(CylinderQuery *query, Range range) {
    const Cylinder a = own_cylinder(query->a), *b = &query->b;
    for (int side = -1; side < 2; side += 2) {
        float3 normal = a.axis * (float)side, on_b = rim_point(b, -normal);
        test_axis(query, normal, nearest_in_cylinder(&a, (float3)(on_b.x, side * a.half_height, on_b.z)), on_b);
    }
    test_caps(query);
    test_edge(query, core_of(query->a), a.radius, 0, 0);
    Segment core_b = {b->centre - b->axis * b->half_height, b->axis * (2 * b->half_height)};
    LineAxis axes[4];
    for (uint i = 0, count = axes_from_line(&a, b->centre, b->axis, false, axes); i < count; i++) {
        float3 on_a = point_facing(&a, axes[i], core_b);
        test_axis(query, -axes[i].normal, on_a, nearest_on_segment(core_b, on_a) + axes[i].normal * b->radius);
    }
    // In an overlap, a local optimum may not be the best if both rims are near.
    float from_rims = max(distance_from_rim(&a, query->on_b), distance_from_rim(b, query->on_b));
    if (is_out_of_range(query, range) || (query->mismatch <= 4 * query->noise && from_rims > -8 * query->gap)) {
        return;
    }
    float3 normal = query->normal;
    float3 out = radial_towards(fabs(normal.x) + fabs(normal.z) > 1e-6f ? normal : query->on_b, a.axis);
    for (int side = -1; side < 2; side += 2) {
        search_rim(query, side * a.half_height, out);
    }
    // Rims that overlap cross twice, and each crossing may have an optimum of its own.
    float3 aside = cross(a.axis, out) * sqrt(max(-8 * query->gap / a.radius, 0.0f));
    for (int side = -1; side < 2 && query->gap < 0 && fabs(query->normal.y) < 0.5f; side += 2) {
        search_rim(query, sign_of(query->on_b.y) * a.half_height, normalize_or(out + aside * (float)side, out));
    }
}

INLINE CylinderQuery separate_cylinder(const Convex *a, Cylinder b, Range range) {
    float size = max_of(fabs(b.centre)) + b.radius + b.half_height;
    CylinderQuery query = {a, b, 0, b.centre, -HUGE_LENGTH, HUGE_LENGTH, 3e-7f * size};
    if (a->kind == SHAPE_ROUND) {
        query_round(&query);
    } else if (a->kind == SHAPE_CYLINDER) {
        query_cylinder(&query, range);
    } else {
        Polytope polytope;
        polytope_of(a, &polytope);
        query_polytope(&query, &polytope, range);
    }
    return query;
}

#endif
