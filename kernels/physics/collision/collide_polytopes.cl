// Hulls and triangles against anything, by separating axes. No axis shows a wider gap than the true one, so trying all
// that could be the true one, and keeping the widest, is exact.
#pragma once

#include "kernels/physics/collision/collide_round.cl"
#include "kernels/physics/shape/polytope.cl"

#if DIMENSIONS == 3

#define MAX_CANDIDATES 12

typedef struct Candidates {
    float4 points[MAX_CANDIDATES];
    float4 plane;
    float furthest;
    uint count;
} Candidates;

// Faces may have many corners, so the candidates are thinned out whenever their room is full.
OUTLINE void thin_out(Candidates *candidates, Contact *contact) {
    contact_keep_best(contact, candidates->points, candidates->count);
    for (candidates->count = 0; candidates->count < contact->count; candidates->count++) {
        candidates->points[candidates->count] = contact->points[candidates->count];
    }
}

INLINE void offer(Candidates *candidates, float3 point, Contact *contact) {
    float separation = dot(point, candidates->plane.xyz) - candidates->plane.w;
    if (separation <= candidates->furthest) {
        if (candidates->count == MAX_CANDIDATES) {
            thin_out(candidates, contact);
        }
        candidates->points[candidates->count++] = (float4)(point, separation);
    }
}

// Sets the points to the corners of where a's face and the face of b that looks at it lie over each other.
OUTLINE void clip_faces(const Polytope *a, uint face, const Polytope *b, Frame at, Range range, Contact *contact) {
    Candidates candidates;
    candidates.plane = plane_of(a, face), candidates.count = 0;
    float3 normal = candidates.plane.xyz;
    candidates.furthest = range_along(range, normal);
    Axes axes = axes_of(at.rotation);
    float3 view = -axes_inner(axes, normal);
    uint incident = face_towards(b, view);
    uint2 corners = corners_of(b, incident);
    float3 start = at.position + axes_outer(axes, corner_of(b, corners.y - 1));
    bool is_inside = true;
    for (uint i = corners.x; i < corners.y; i++) {
        float3 end = at.position + axes_outer(axes, corner_of(b, i));
        float2 shares = clip_to_outline(a, face, normal, start, end - start, CLIP_SLACK);
        if (shares.x <= shares.y) {
            offer(&candidates, mix(start, end, shares.x), contact);
        }
        if (shares.x < shares.y && shares.y < 1) {
            offer(&candidates, mix(start, end, shares.y), contact);
        }
        is_inside &= shares.x == 0, start = end;
    }
    float4 plane_b = plane_of(b, incident);
    float facing = dot(plane_b.xyz, view);
    corners = corners_of(a, face);
    for (uint i = corners.x; i < corners.y && !is_inside && facing > 1e-3f; i++) {
        float3 corner = corner_of(a, i), in_b = axes_inner(axes, corner - at.position);
        if (is_over_face(b, incident, view, in_b, -CLIP_SLACK / 2)) {
            offer(&candidates, corner + normal * ((dot(in_b, plane_b.xyz) - plane_b.w) / facing), contact);
        }
    }
    thin_out(&candidates, contact);
}

// The point of b's core that is lowest along a direction.
OUTLINE float3 lowest_point(const Convex *b, float3 position, const Axes *axes, float3 direction) {
    float3 down = -axes_inner(*axes, direction), lowest = copysign(b->half_size, down);
    float most = -HUGE_LENGTH;
    for (uint i = 0, count = b->kind > SHAPE_BOX ? listed_vertex_count(b) : 0; i < count; i++) {
        float3 vertex = listed_vertex(b, i);
        if (dot(vertex, down) > most) {
            most = dot(vertex, down), lowest = vertex;
        }
    }
    return position + axes_outer(*axes, lowest);
}

INLINE float height_over(float4 plane, float3 point) {
    return dot(point, plane.xyz) - plane.w;
}

// The face of a that b's core is furthest outside. Returns the gap. No gap is wider than the height of any one point of
// b, so a point near a, and a good first guess, rule out most faces without a search through b's vertices.
OUTLINE float widest_face(const Polytope *a, const Convex *b, Frame at, uint *face) {
    Axes axes = axes_of(at.rotation);
    float3 near = lowest_point(b, at.position, &axes, at.position), last = near;
    float widest = -HUGE_LENGTH;
    *face = 0;
    for (uint i = 0; i < a->face_count; i++) {
        float height = height_over(plane_of(a, i), near);
        *face = height > widest ? i : *face, widest = max(widest, height);
    }
    near = lowest_point(b, at.position, &axes, plane_of(a, *face).xyz);
    widest = height_over(plane_of(a, *face), near);
    for (uint i = 0; i < a->face_count; i++) {
        float4 plane = plane_of(a, i);
        if (height_over(plane, near) > widest && height_over(plane, last) > widest) {
            last = lowest_point(b, at.position, &axes, plane.xyz);
            if (height_over(plane, last) > widest) {
                *face = i, widest = height_over(plane, last), near = last;
            }
        }
    }
    return widest;
}

// A bit for each vertex that is within `depth` of the furthest along a direction.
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

INLINE bool has_end_among(uint4 edge, ulong vertices) {
    return (vertices >> edge.x | vertices >> edge.y) & 1;
}

typedef struct Crossing {
    float3 normal;
    float3 on_b;
    float gap;
    float distance; // between the two edges, which is more than the gap if they do not cross
} Crossing;

// Tries an edge of b, whose faces have the normals `left` and `right`, against the edges at some vertices of a. Only
// two edges that are both outermost along their common normal can separate. Normals of 0 stand for the core of a
// capsule.
OUTLINE void try_crossings(const Polytope *a, ulong vertices, float3 start, float3 span, float3 left, float3 right,
                           Crossing *best) {
    for (uint i = 0; i < a->edge_count; i++) {
        uint4 edge = edge_of(a, i);
        if (!has_end_among(edge, vertices)) {
            continue;
        }
        float lean = dot(plane_of(a, edge.z).xyz, span);
        if (lean * dot(plane_of(a, edge.w).xyz, span) >= 0) {
            continue;
        }
        float3 from = vertex_of(a, edge.x), along = vertex_of(a, edge.y) - from, across = cross(along, span);
        if (lean * dot(left, along) < 0 || lean * dot(right, along) > 0 ||
            dot(across, across) < 1e-6f * dot(along, along) * dot(span, span)) {
            continue;
        }
        float3 normal = across * (sign_of(lean) / norm(across));
        float gap = dot(start - from, normal);
        if (gap > best->gap) {
            best->normal = normal, best->gap = gap;
            float2 shares = nearest_shares(from, along, start, span);
            best->on_b = start + span * shares.y, best->distance = norm(best->on_b - from - along * shares.x);
        }
    }
}

// Tries the edges that come within `depth` of a's top and b's bottom along a normal.
OUTLINE void cross_edges(const Polytope *a, const Polytope *b, Frame at, float3 normal, float depth, Crossing *best) {
    Axes axes = axes_of(at.rotation);
    ulong of_a = vertices_near_top(a, normal, depth), of_b = vertices_near_top(b, -axes_inner(axes, normal), depth);
    for (uint i = 0; i < b->edge_count; i++) {
        uint4 edge = edge_of(b, i);
        if (has_end_among(edge, of_b)) {
            float3 from = vertex_of(b, edge.x), span = axes_outer(axes, vertex_of(b, edge.y) - from);
            try_crossings(a, of_a, at.position + axes_outer(axes, from), span,
                          axes_outer(axes, plane_of(b, edge.z).xyz), axes_outer(axes, plane_of(b, edge.w).xyz), best);
        }
    }
}

INLINE void collide_polytopes(const Convex *convex_a, const Polytope *a, const Convex *convex_b, Frame at, Range range,
                              Contact *contact) {
    Polytope b;
    polytope_of(convex_b, &b);
    uint face_a, face_b;
    float gap = widest_face(a, convex_b, at, &face_a);
    if (!contact_begin(contact, plane_of(a, face_a).xyz, gap, range)) {
        return;
    }
    float gap_b = widest_face(&b, convex_a, frame_inverse(at), &face_b);
    if (gap_b > gap + FACE_PREFERENCE) {
        Range from_b = range_swapped(range, at);
        gap = gap_b;
        if (contact_begin(contact, plane_of(&b, face_b).xyz, gap, from_b)) {
            clip_faces(&b, face_b, a, frame_inverse(at), from_b, contact);
        }
        contact_swap(contact, at);
    } else {
        clip_faces(a, face_a, &b, at, range, contact);
    }
    // The true gap is no wider than that of two points, or than 0 if they overlap, which often rules out all edges.
    float to_beat = gap + (contact->count > 0 ? 2 * FACE_PREFERENCE : 0);
    if (gap > range_along(range, contact->normal) || max(deepest_point(contact), 0.0f) <= to_beat) {
        return;
    }
    // The nearest points are this near the top and the bottom along the face's normal, if they are `reach` apart at
    // most.
    float reach = max(-gap, contact->count > 0 ? deepest_point(contact) : range_along(range, contact->normal));
    Crossing best = {.gap = to_beat, .distance = HUGE_LENGTH};
    cross_edges(a, &b, at, contact->normal, reach - gap + CLIP_SLACK, &best);
    if (contact->count == 0 && best.gap <= 0 && best.distance > reach) {
        cross_edges(a, &b, at, contact->normal, HUGE_LENGTH, &best);
    }
    if (best.gap > to_beat && contact_begin(contact, best.normal, best.gap, range)) {
        contact_add(contact, best.on_b, best.gap, range);
    }
}

// Adds the ends of the part of a round b's core that lies over a face.
OUTLINE void clip_core(const Polytope *a, uint face, const Convex *b, Frame at, Range range, Contact *contact) {
    float4 plane = plane_of(a, face);
    float3 span = axes_of(at.rotation).y * (2 * b->half_size.y), start = at.position - 0.5f * span;
    float2 shares = clip_to_outline(a, face, plane.xyz, start, span, CLIP_SLACK);
    for (int end = 0; end < (b->half_size.y > 0 ? 2 : 1) && shares.x <= shares.y; end++) {
        float3 on_b = start + span * (end ? shares.y : shares.x) - plane.xyz * b->radius;
        contact_add(contact, on_b, dot(on_b, plane.xyz) - plane.w, range);
    }
}

// The way from the nearest point on any edge to a segment. Sets where on the segment that is.
INLINE float3 from_nearest_edge(const Polytope *a, float3 start, float3 span, float3 *on_segment) {
    float3 nearest = (float3)(1e15f, 0, 0);
    for (uint i = 0; i < a->edge_count; i++) {
        uint4 edge = edge_of(a, i);
        float3 from = vertex_of(a, edge.x), along = vertex_of(a, edge.y) - from;
        float2 shares = nearest_shares(from, along, start, span);
        float3 between = start - from + span * shares.y - along * shares.x;
        // Rounding along a long edge would tilt the normal, and lift its far end through the plane.
        between -= along * (shares.x > 0 && shares.x < 1 ? dot(between, along) / dot(along, along) : 0);
        if (dot(between, between) < dot(nearest, nearest)) {
            nearest = between, *on_segment = start + span * shares.y;
        }
    }
    return nearest;
}

INLINE void collide_polytope_round(const Convex *convex_a, const Polytope *a, const Convex *b, Frame at, Range range,
                                   Contact *contact) {
    bool is_capsule = b->half_size.y > 0;
    float3 span = axes_of(at.rotation).y * (2 * b->half_size.y), start = at.position - 0.5f * span;
    uint face;
    Crossing best;
    best.gap = widest_face(a, b, at, &face), best.normal = plane_of(a, face).xyz;
    best.on_b = dot(span, best.normal) < 0 ? start + span : start;
    if (best.gap < 0 || !is_over_face(a, face, best.normal, best.on_b, 0)) {
        float3 core = start, between = from_nearest_edge(a, start, span, &core);
        float3 normal = direction_or(between, best.normal);
        float gap = dot(start, normal) + min(dot(span, normal), 0.0f) - convex_support(convex_a, normal);
        if (gap > best.gap + corner_handicap(norm(between), at.position)) {
            best.normal = normal, best.on_b = core, best.gap = gap;
        }
        if (is_capsule) {
            try_crossings(a, ULONG_MAX, start, span, 0, 0, &best);
        }
    }
    if (!contact_begin(contact, best.normal, best.gap - b->radius, range)) {
        return;
    }
    face = is_capsule ? face_towards(a, best.normal) : face;
    if (is_capsule && dot(plane_of(a, face).xyz, best.normal) > FLAT_COSINE) {
        clip_core(a, face, b, at, range, contact);
    }
    if (deepest_point(contact) > contact->gap + FACE_PREFERENCE) {
        contact_add(contact, best.on_b - best.normal * b->radius, contact->gap, range);
    }
}

// Here a is not round.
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
