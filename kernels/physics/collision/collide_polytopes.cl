// Hulls and triangles against any piece, by SAT rather than GJK. No axis shows a gap wider than the true distance, so
// testing every axis that could be the true one, and keeping the widest gap, is exact.
#pragma once

#include "kernels/physics/collision/collide_round.cl"
#include "kernels/physics/shape/polytope.cl"

#if DIMENSIONS == 3

#define MAX_CLIP_POINTS 12

INLINE float height_over(float4 plane, float3 point) {
    return dot(point, plane.xyz) - PLANE_OFFSET(plane);
}

typedef struct ClipPoints {
    float4 points[MAX_CLIP_POINTS];
    float4 plane;
    float furthest;
    uint count;
} ClipPoints;

// Faces may have many corners, so the candidates are reduced to four whenever the array is full.
OUTLINE void reduce_candidates(ClipPoints *candidates, Contact *contact) {
    reduce_manifold(contact, candidates->points, candidates->count);
    for (candidates->count = 0; candidates->count < contact->count; candidates->count++) {
        candidates->points[candidates->count] = contact->points[candidates->count];
    }
}

INLINE void add_candidate(ClipPoints *candidates, float3 point, Contact *contact) {
    float separation = height_over(candidates->plane, point);
    if (separation <= candidates->furthest) {
        if (candidates->count == MAX_CLIP_POINTS) {
            reduce_candidates(candidates, contact);
        }
        candidates->points[candidates->count++] = (float4)(point, separation);
    }
}

// Clips b's incident face to a's reference face, and sets the contact's points to the corners of the overlap.
OUTLINE void clip_faces(const Polytope *a, uint face, const Polytope *b, Frame at, Range range, Contact *contact) {
    ClipPoints candidates;
    candidates.plane = plane_of(a, face), candidates.count = 0;
    float3 normal = candidates.plane.xyz;
    candidates.furthest = range_along(range, normal);
    Axes axes = axes_of(at.rotation);
    float3 view = -axes_inv_mul(axes, normal);
    uint incident = supporting_face(b, view);
    uint2 corners = corners_of(b, incident);
    float3 start = at.position + axes_mul(axes, corner_of(b, corners.hi - 1));
    bool is_inside = true;
    for (uint i = corners.lo; i < corners.hi; i++) {
        float3 end = at.position + axes_mul(axes, corner_of(b, i));
        float2 kept = clip_to_outline(a, face, normal, start, end - start, CLIP_TOLERANCE);
        if (kept.lo <= kept.hi) {
            add_candidate(&candidates, mix(start, end, kept.lo), contact);
        }
        if (kept.lo < kept.hi && kept.hi < 1) {
            add_candidate(&candidates, mix(start, end, kept.hi), contact);
        }
        is_inside &= kept.lo == 0, start = end;
    }
    float4 plane_b = plane_of(b, incident);
    float facing = dot(plane_b.xyz, view);
    corners = corners_of(a, face);
    for (uint i = corners.lo; i < corners.hi && !is_inside && facing > 1e-3f; i++) {
        float3 corner = corner_of(a, i), in_b = axes_inv_mul(axes, corner - at.position);
        if (is_over_face(b, incident, view, in_b, -CLIP_TOLERANCE / 2)) {
            add_candidate(&candidates, corner + normal * (height_over(plane_b, in_b) / facing), contact);
        }
    }
    reduce_candidates(&candidates, contact);
}

// The support point of b's core, which is b without its radius, against a direction.
OUTLINE float3 support_against(const Convex *b, float3 position, const Axes *axes, float3 direction) {
    float3 down = -axes_inv_mul(*axes, direction), lowest = copysign(b->half_size, down);
    float most = -HUGE_LENGTH;
    for (uint i = 0, count = lists_vertices(b) ? listed_vertex_count(b) : 0; i < count; i++) {
        float3 vertex = listed_vertex(b, i);
        if (dot(vertex, down) > most) {
            most = dot(vertex, down), lowest = vertex;
        }
    }
    return position + axes_mul(*axes, lowest);
}

// SAT face query: finds the face of a that is most separated from b's core, and returns the separation. The height of
// any point of b bounds it, so a point near a and a good first guess cull most faces without a support search.
OUTLINE float query_faces(const Polytope *a, const Convex *b, Frame at, uint *face) {
    Axes axes = axes_of(at.rotation);
    float3 near = support_against(b, at.position, &axes, at.position), last = near;
    float widest = -HUGE_LENGTH;
    *face = 0;
    for (uint i = 0; i < a->face_count; i++) {
        float height = height_over(plane_of(a, i), near);
        *face = height > widest ? i : *face, widest = max(widest, height);
    }
    near = support_against(b, at.position, &axes, plane_of(a, *face).xyz);
    widest = height_over(plane_of(a, *face), near);
    for (uint i = 0; i < a->face_count; i++) {
        float4 plane = plane_of(a, i);
        if (height_over(plane, near) > widest && height_over(plane, last) > widest) {
            last = support_against(b, at.position, &axes, plane.xyz);
            if (height_over(plane, last) > widest) {
                *face = i, widest = height_over(plane, last), near = last;
            }
        }
    }
    return widest;
}

// A bit for each vertex that is within `depth` of the support plane along a direction.
OUTLINE ulong vertices_near_top(const Polytope *p, float3 direction, float depth) {
    float top = -HUGE_LENGTH;
    for (uint i = 0; i < p->vertex_count; i++) {
        top = max(top, dot(vertex_of(p, i), direction));
    }
    ulong vertices = 0;
    for (uint i = 0; i < p->vertex_count; i++) {
        vertices |= (ulong)(dot(vertex_of(p, i), direction) >= top - depth) << i;
    }
    return vertices;
}

INLINE bool has_end_among(PolytopeEdge edge, ulong vertices) {
    return (vertices >> edge.from | vertices >> edge.to) & 1;
}

typedef struct EdgeQuery {
    float3 normal;
    float3 on_b;
    float gap;
    float distance; // between the two edges, which is more than the gap if they do not cross
} EdgeQuery;

// SAT edge query: tests an edge of b, whose faces have the normals `left` and `right`, against a's edges at `vertices`.
// Two edges can separate only if their arcs cross on the Gauss map. Zero normals stand for a capsule's segment.
OUTLINE void query_edge(const Polytope *a, ulong vertices, float3 start, float3 span, float3 left, float3 right,
                        EdgeQuery *best) {
    for (uint i = 0; i < a->edge_count; i++) {
        PolytopeEdge edge = edge_of(a, i);
        if (!has_end_among(edge, vertices)) {
            continue;
        }
        float lean = dot(plane_of(a, edge.left).xyz, span);
        if (lean * dot(plane_of(a, edge.right).xyz, span) >= 0) {
            continue;
        }
        float3 from = vertex_of(a, edge.from), along = vertex_of(a, edge.to) - from, across = cross(along, span);
        if (lean * dot(left, along) < 0 || lean * dot(right, along) > 0 ||
            dot(across, across) < 1e-6f * dot(along, along) * dot(span, span)) {
            continue;
        }
        float3 normal = across * (sign_of(lean) / norm(across));
        float gap = dot(start - from, normal);
        if (gap > best->gap) {
            best->normal = normal, best->gap = gap;
            SegmentFractions closest = closest_fractions(from, along, start, span);
            best->on_b = start + span * closest.on_b, best->distance = norm(best->on_b - from - along * closest.on_a);
        }
    }
}

// Tests the pairs of edges that are within `depth` of a's and b's facing support planes along a normal.
OUTLINE void query_edges(const Polytope *a, const Polytope *b, Frame at, float3 normal, float depth, EdgeQuery *best) {
    Axes axes = axes_of(at.rotation);
    ulong of_a = vertices_near_top(a, normal, depth), of_b = vertices_near_top(b, -axes_inv_mul(axes, normal), depth);
    for (uint i = 0; i < b->edge_count; i++) {
        PolytopeEdge edge = edge_of(b, i);
        if (has_end_among(edge, of_b)) {
            float3 from = vertex_of(b, edge.from), span = axes_mul(axes, vertex_of(b, edge.to) - from);
            query_edge(a, of_a, at.position + axes_mul(axes, from), span, axes_mul(axes, plane_of(b, edge.left).xyz),
                       axes_mul(axes, plane_of(b, edge.right).xyz), best);
        }
    }
}

INLINE void collide_polytopes(const Convex *convex_a, const Polytope *a, const Convex *convex_b, Frame at, Range range,
                              Contact *contact) {
    Polytope b;
    polytope_of(convex_b, &b);
    uint face_a, face_b;
    float gap = query_faces(a, convex_b, at, &face_a);
    if (!contact_begin(contact, plane_of(a, face_a).xyz, gap, range)) {
        return;
    }
    float gap_b = query_faces(&b, convex_a, frame_inverse(at), &face_b);
    if (gap_b > gap + FACE_BIAS) {
        Range from_b = range_swapped(range, at);
        gap = gap_b;
        if (contact_begin(contact, plane_of(&b, face_b).xyz, gap, from_b)) {
            clip_faces(&b, face_b, a, frame_inverse(at), from_b, contact);
        }
        contact_swap(contact, at);
    } else {
        clip_faces(a, face_a, &b, at, range, contact);
    }
    // The true gap is at most the deepest point's, or 0 if that overlaps, which often rules out the edge query.
    float to_beat = gap + (contact->count > 0 ? 2 * FACE_BIAS : 0);
    if (gap > range_along(range, contact->normal) || max(min_separation(contact), 0.0f) <= to_beat) {
        return;
    }
    // If the closest points are at most `reach` apart, they lie within reach - gap of the support planes.
    float reach = max(-gap, contact->count > 0 ? min_separation(contact) : range_along(range, contact->normal));
    EdgeQuery best = {.gap = to_beat, .distance = HUGE_LENGTH};
    query_edges(a, &b, at, contact->normal, reach - gap + CLIP_TOLERANCE, &best);
    if (contact->count == 0 && best.gap <= 0 && best.distance > reach) {
        query_edges(a, &b, at, contact->normal, HUGE_LENGTH, &best);
    }
    if (best.gap > to_beat && contact_begin(contact, best.normal, best.gap, range)) {
        contact_add(contact, best.on_b, best.gap, range);
    }
}

// Clips a round b's segment to a face, and adds the ends that are left.
OUTLINE void clip_core(const Polytope *a, uint face, const Convex *b, Frame at, Range range, Contact *contact) {
    float4 plane = plane_of(a, face);
    float3 span = axes_of(at.rotation).y * (2 * b->half_size.y), start = at.position - 0.5f * span;
    float2 kept = clip_to_outline(a, face, plane.xyz, start, span, CLIP_TOLERANCE);
    for (int end = 0; end < (b->half_size.y > 0 ? 2 : 1) && kept.lo <= kept.hi; end++) {
        float3 on_b = start + span * (end ? kept.hi : kept.lo) - plane.xyz * b->radius;
        contact_add(contact, on_b, height_over(plane, on_b), range);
    }
}

// The shortest vector from any edge of a to a segment. Also sets the closest point on the segment.
INLINE float3 from_nearest_edge(const Polytope *a, float3 start, float3 span, float3 *on_segment) {
    float3 nearest = (float3)(1e15f, 0, 0);
    for (uint i = 0; i < a->edge_count; i++) {
        PolytopeEdge edge = edge_of(a, i);
        float3 from = vertex_of(a, edge.from), along = vertex_of(a, edge.to) - from;
        SegmentFractions closest = closest_fractions(from, along, start, span);
        float3 between = start - from + span * closest.on_b - along * closest.on_a;
        // Rounding along a long edge would tilt the normal, and lift its far end through the plane.
        between -= along * (closest.on_a > 0 && closest.on_a < 1 ? dot(between, along) / dot(along, along) : 0);
        if (dot(between, between) < dot(nearest, nearest)) {
            nearest = between, *on_segment = start + span * closest.on_b;
        }
    }
    return nearest;
}

INLINE void collide_polytope_round(const Convex *convex_a, const Polytope *a, const Convex *b, Frame at, Range range,
                                   Contact *contact) {
    bool is_capsule = b->half_size.y > 0;
    float3 span = axes_of(at.rotation).y * (2 * b->half_size.y), start = at.position - 0.5f * span;
    uint face;
    EdgeQuery best;
    best.gap = query_faces(a, b, at, &face), best.normal = plane_of(a, face).xyz;
    best.on_b = dot(span, best.normal) < 0 ? start + span : start;
    if (best.gap < 0 || !is_over_face(a, face, best.normal, best.on_b, 0)) {
        float3 core = start, between = from_nearest_edge(a, start, span, &core);
        float3 normal = normalize_or(between, best.normal);
        float gap = dot(start, normal) + min(dot(span, normal), 0.0f) - convex_support(convex_a, normal);
        if (gap > best.gap + vertex_axis_bias(norm(between), at.position)) {
            best.normal = normal, best.on_b = core, best.gap = gap;
        }
        if (is_capsule) {
            query_edge(a, ULONG_MAX, start, span, 0, 0, &best);
        }
    }
    if (!contact_begin(contact, best.normal, best.gap - b->radius, range)) {
        return;
    }
    face = is_capsule ? supporting_face(a, best.normal) : face;
    if (is_capsule && dot(plane_of(a, face).xyz, best.normal) > PARALLEL_COSINE) {
        clip_core(a, face, b, at, range, contact);
    }
    if (min_separation(contact) > contact->gap + FACE_BIAS) {
        contact_add(contact, best.on_b - best.normal * b->radius, contact->gap, range);
    }
}

// a must not be round.
OUTLINE void collide_polytope(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    Polytope polytope;
    polytope_of(a, &polytope);
    if (b->kind == SHAPE_ROUND) {
        collide_polytope_round(a, &polytope, b, at, range, contact);
    } else {
        collide_polytopes(a, &polytope, b, at, range, contact);
    }
}

#endif
