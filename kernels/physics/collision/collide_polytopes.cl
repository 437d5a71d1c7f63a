// Hulls and triangles against any piece, by SAT rather than GJK. No axis shows a gap wider than the true distance, so
// testing every axis that could be the true one, and keeping the widest gap, is exact.
#pragma once

#include "kernels/physics/collision/collide_round.cl"
#include "kernels/physics/collision/sat_edges.cl"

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
    bool is_inside = true;
    Real low, high;
    FOR_LANE_GROUPS (first, corners.hi - corners.lo) {
        Index corner = corners.lo + items_from(first, corners.hi - corners.lo);
        Vec start = corners_at(b, (corner == corners.lo ? (Index)corners.hi : corner) - 1);
        Vec span = from_axes(axes, vec_sub(corners_at(b, corner), start));
        start = vec_add(splat(at.position), from_axes(axes, start));
        clip_lanes_to_outline(a, face, normal, start, span, CLIP_TOLERANCE, &low, &high);
        uint leaving = lane_bits((low < high) & (high < 1));
        for (uint bits = lane_bits(low <= high) & lanes_from(first, corners.hi - corners.lo); bits; bits &= bits - 1) {
            add_candidate(&candidates, vec_in_lane(vec_add_scaled(start, span, low), lowest_bit(bits)), contact);
            if (leaving & bits & -bits) {
                add_candidate(&candidates, vec_in_lane(vec_add_scaled(start, span, high), lowest_bit(bits)), contact);
            }
        }
        is_inside &= !any_lane(low != 0);
    }
    float4 plane_b = plane_of(b, incident);
    float facing = dot(plane_b.xyz, view);
    corners = corners_of(a, face);
    FOR_LANE_GROUPS (first, !is_inside && facing > 1e-3f ? corners.hi - corners.lo : 0) {
        Vec points = corners_at(a, corners.lo + items_from(first, corners.hi - corners.lo));
        Vec in_b = along_axes(axes, vec_sub(points, splat(at.position)));
        clip_lanes_to_outline(b, incident, view, in_b, splat(0), -CLIP_TOLERANCE / 2, &low, &high);
        points =
            vec_add_scaled(points, splat(normal), (vec_dot(in_b, splat(plane_b.xyz)) - PLANE_OFFSET(plane_b)) / facing);
        for (uint bits = lane_bits(low == 0) & lanes_from(first, corners.hi - corners.lo); bits; bits &= bits - 1) {
            add_candidate(&candidates, vec_in_lane(points, lowest_bit(bits)), contact);
        }
    }
    reduce_candidates(&candidates, contact);
}

// The support point of b's core, which is b without its radius, against a direction.
OUTLINE float3 support_against(const Convex *b, float3 position, const Axes *axes, float3 direction) {
    float3 down = -axes_inv_mul(*axes, direction), lowest = copysign(b->half_size, down);
    if (lists_vertices(b)) {
        lowest = listed_vertex(b, top_row(b->rows + (b->kind == SHAPE_HULL), listed_vertex_count(b), down));
    }
    return position + axes_mul(*axes, lowest);
}

typedef struct FaceQuery {
    float3 near; // b's support point against the face
    float gap;
    uint face;
} FaceQuery;

INLINE FaceQuery query_face(const Polytope *a, uint face, const Convex *b, float3 position, const Axes *axes) {
    float4 plane = plane_of(a, face);
    float3 near = support_against(b, position, axes, plane.xyz);
    return (FaceQuery){near, height_over(plane, near), face};
}

// SAT face query: finds the face of a that is most separated from b's core. The height of any point of b bounds a
// face's gap, so a point near a and a good first guess cull most faces without a support search.
OUTLINE FaceQuery query_faces(const Polytope *a, const Convex *b, Frame at) {
    Axes axes = axes_of(at.rotation);
    if (a->kind == SHAPE_MESH) {
        // b's position is inside it, so the side that it is on is the only one that can show a gap.
        FaceQuery facing = query_face(a, height_over(plane_of(a, 0), at.position) < 0, b, at.position, &axes);
        FaceQuery other = facing.gap > -fabs(height_over(plane_of(a, 0), at.position))
                              ? facing
                              : query_face(a, !facing.face, b, at.position, &axes);
        return other.gap > facing.gap ? other : facing;
    }
    float3 guess =
               support_against(b, at.position, &axes,
                               b->kind == SHAPE_MESH ? at.position + axes_mul(axes, listed_vertex(b, 0)) : at.position),
           last = guess;
    Largest highest = NONE_LARGEST;
    FOR_LANE_GROUPS (first, a->face_count) {
        Index faces = items_from(first, a->face_count);
        keep_largest(&highest, heights_over(faces_from(a, first), guess), faces);
    }
    FaceQuery best = query_face(a, largest_item(highest), b, at.position, &axes);
    FOR_LANE_GROUPS (first, a->face_count) {
        Index faces = items_from(first, a->face_count);
        Planes planes = faces_from(a, first);
        Real bounds = lane_min(heights_over(planes, guess),
                               lane_min(heights_over(planes, best.near), heights_over(planes, last)));
        uint bits = lane_bits((bounds > best.gap) & (faces != best.face)) & lanes_from(first, a->face_count);
        while (bits) {
            FaceQuery tried = query_face(a, first + lowest_bit(bits), b, at.position, &axes);
            best = tried.gap > best.gap ? tried : best, last = tried.near;
            bounds = lane_min(bounds, heights_over(planes, last));
            bits &= (bits - 1) & lane_bits(bounds > best.gap);
        }
    }
    return best;
}

INLINE bool is_vertex_over(const Polytope *a, FaceQuery query) {
    return is_over_face(a, query.face, plane_of(a, query.face).xyz, query.near, 0);
}

// Two polytopes, with b placed in a's frame.
typedef struct PolytopePair {
    const Convex *convex_a, *convex_b;
    Polytope a, b;
    Frame at;
    Range range;
} PolytopePair;

// Makes the contact with a face of a, or of b, as the reference face.
OUTLINE void contact_on_face(const PolytopePair *pair, bool is_of_b, uint face, float gap, Contact *contact) {
    const Polytope *own = is_of_b ? &pair->b : &pair->a, *other = is_of_b ? &pair->a : &pair->b;
    Range range = is_of_b ? range_swapped(pair->range, pair->at) : pair->range;
    if (contact_begin(contact, plane_of(own, face).xyz, gap, range)) {
        clip_faces(own, face, other, is_of_b ? frame_inverse(pair->at) : pair->at, range, contact);
    }
    if (is_of_b) {
        contact_swap(contact, pair->at);
    }
    contact->axis = cached_axis(is_of_b ? AXIS_FACE_B : AXIS_FACE_A, face, 0);
}

// A cached axis whose features still touch is kept, with no search, unless they overlap by more than this.
INLINE float trusted_depth(Range range) {
    return min(0.5f * range.margin, 0.01f);
}

// Returns whether the cached face still separates the two, or still has b's deepest point over it.
INLINE bool reuse_face(const PolytopePair *pair, bool is_of_b, uint face, Contact *contact) {
    const Polytope *own = is_of_b ? &pair->b : &pair->a;
    Frame at = is_of_b ? frame_inverse(pair->at) : pair->at;
    Axes axes = axes_of(at.rotation);
    FaceQuery query = query_face(own, face, is_of_b ? pair->convex_a : pair->convex_b, at.position, &axes);
    float gap = query.gap,
          furthest = range_along(is_of_b ? range_swapped(pair->range, pair->at) : pair->range, plane_of(own, face).xyz);
    // Two faces that lie flat may overhang each other, so for those only clipping can tell.
    if (gap < -trusted_depth(pair->range) || (gap > 2 * FACE_BIAS && gap <= furthest && !is_vertex_over(own, query))) {
        return false;
    }
    contact_on_face(pair, is_of_b, face, gap, contact);
    return gap > range_along(pair->range, contact->normal) || min_separation(contact) <= gap + FACE_BIAS;
}

// A point of each shape that is near the other, in a's frame, and a gap that some face or pair of edges is known to
// show.
typedef struct NearPoints {
    float3 on_a, on_b;
    float gap;
} NearPoints;

// The most that a face at an edge could show as its gap: the height over it of the lower end of the other's edge.
INLINE float face_gap_bound(float3 normal, float3 on_face, Segment other) {
    return dot(other.start - on_face, normal) + min(dot(other.span, normal), 0.0f);
}

// Returns whether the cached edges still separate the two, or still cross with no face to rival them. If not, it leaves
// what they tell in `near`.
INLINE bool reuse_edges(const PolytopePair *pair, uint index_a, uint index_b, NearPoints *near, Contact *contact) {
    Axes axes = axes_of(pair->at.rotation), unturned = axes_of(NO_ROTATION);
    PolytopeEdge of_a = edge_of(&pair->a, index_a), of_b = edge_of(&pair->b, index_b);
    Crossing crossing = crossing_of(&pair->a, of_a, &pair->b, of_b, pair->at.position, axes);
    if (dot(crossing.normal, crossing.normal) == 0) {
        return false;
    }
    float3 left_a = plane_of(&pair->a, of_a.left).xyz, right_a = plane_of(&pair->a, of_a.right).xyz;
    float3 left_b = axes_mul(axes, plane_of(&pair->b, of_b.left).xyz),
           right_b = axes_mul(axes, plane_of(&pair->b, of_b.right).xyz);
    float lean = dot(left_a, crossing.b.span);
    float3 normal = crossing.normal * sign_of(lean), on_a = crossing.a.start, on_b = crossing.b.start;
    bool arcs_cross = lean * dot(right_a, crossing.b.span) < 0 && lean * dot(left_b, crossing.a.span) >= 0 &&
                      lean * dot(right_b, crossing.a.span) <= 0;
    if (!arcs_cross) {
        on_a = support_against(pair->convex_a, 0, &unturned, -normal);
        on_b = support_against(pair->convex_b, pair->at.position, &axes, normal);
    }
    float gap = dot(on_b - on_a, normal);
    *near = (NearPoints){crossing.on_a, crossing.on_b, arcs_cross ? gap : min(gap, 0.0f)};
    bool is_in_range = contact_begin(contact, normal, gap, pair->range);
    contact->axis = cached_axis(AXIS_EDGES, index_a, index_b);
    if (!is_in_range || !arcs_cross || !crossing.is_interior || gap < -trusted_depth(pair->range)) {
        return !is_in_range;
    }
    contact_add(contact, crossing.on_b, gap, pair->range);
    return max(max(face_gap_bound(left_a, on_a, crossing.b), face_gap_bound(right_a, on_a, crossing.b)),
               max(face_gap_bound(left_b, on_b, crossing.a), face_gap_bound(right_b, on_b, crossing.a))) <
           gap - 2 * FACE_BIAS;
}

// The pair of edges with the widest gap, if that is above `to_beat`.
INLINE EdgePair query_edges(const PolytopePair *pair, NearPoints near, float3 near_in_a, float3 near_in_b,
                            float to_beat) {
    Frame at = pair->at;
    float least = max(to_beat, near.gap) - 2 * CLIP_TOLERANCE - 1e-6f * max_of(fabs(at.position));
    EdgeList of_a, of_b;
    list_edges_under(&pair->a, near_in_a, near.on_b, least, &of_a);
    if (of_a.count == 0) {
        return (EdgePair){.gap = -HUGE_LENGTH};
    }
    list_edges_under(&pair->b, near_in_b, inv_transform_point(at, near.on_a), least, &of_b);
    if (of_a.count >= of_b.count) {
        return widest_edge_pair(&pair->a, &of_a, &pair->b, &of_b, frame_inverse(at));
    }
    EdgePair best = widest_edge_pair(&pair->b, &of_b, &pair->a, &of_a, at);
    return (EdgePair){best.of_b, best.of_a, best.side, best.gap};
}

// Makes the contact at two edges, and returns true, if their gap is above `to_beat`.
OUTLINE bool contact_on_edges(const PolytopePair *pair, EdgePair edges, float to_beat, Contact *contact) {
    Crossing crossing = crossing_of(&pair->a, edge_of(&pair->a, edges.of_a), &pair->b, edge_of(&pair->b, edges.of_b),
                                    pair->at.position, axes_of(pair->at.rotation));
    float3 normal = crossing.normal * edges.side;
    float gap = dot(crossing.b.start - crossing.a.start, normal);
    if (gap <= to_beat || dot(normal, normal) == 0) {
        return false;
    }
    contact_begin(contact, normal, gap, pair->range);
    contact_add(contact, crossing.on_b, gap, pair->range);
    contact->axis = cached_axis(AXIS_EDGES, edges.of_a, edges.of_b);
    return true;
}

INLINE void collide_polytopes(const Convex *convex_a, const Polytope *a, const Convex *convex_b, Frame at, Range range,
                              uint axis, Contact *contact) {
    PolytopePair pair = {convex_a, convex_b, *a, .at = at, .range = range};
    polytope_of(convex_b, &pair.b);
    NearPoints near = {.gap = -HUGE_LENGTH};
    uint kind = axis >> 16, first = axis >> 8 & 255;
    if (kind == AXIS_EDGES ? reuse_edges(&pair, first, axis & 255, &near, contact)
                           : kind && reuse_face(&pair, kind == AXIS_FACE_B, first, contact)) {
        return;
    }
    FaceQuery of_a = query_faces(a, convex_b, at), of_b = {.gap = -HUGE_LENGTH};
    bool is_in_range = of_a.gap <= range_along(range, plane_of(a, of_a.face).xyz);
    if (is_in_range) {
        of_b = query_faces(&pair.b, convex_a, frame_inverse(at));
    }
    bool is_of_b = of_b.gap > of_a.gap + FACE_BIAS;
    FaceQuery face = is_of_b ? of_b : of_a;
    if (is_of_b) {
        is_in_range = face.gap <= range_along(range_swapped(range, at), plane_of(&pair.b, face.face).xyz);
    }
    // With the support point over the face, the true gap is at most the face's, or 0 if that overlaps.
    float to_beat = face.gap + 2 * FACE_BIAS;
    EdgePair edges = {.gap = -HUGE_LENGTH};
    if (is_in_range && !(to_beat >= 0 && is_vertex_over(is_of_b ? &pair.b : a, face))) {
        if (near.gap == -HUGE_LENGTH) {
            near.on_a = convex_a->kind == SHAPE_MESH ? transform_point(at, of_b.near) : 0.0f;
            near.on_b = convex_b->kind == SHAPE_MESH ? of_a.near : at.position;
        }
        edges = query_edges(&pair, near, of_a.near, of_b.near, face.gap);
    }
    if (edges.gap > to_beat && contact_on_edges(&pair, edges, to_beat, contact)) {
        return;
    }
    contact_on_face(&pair, is_of_b, face.face, face.gap, contact);
    if (contact->count == 0 && edges.gap > face.gap) {
        contact_on_edges(&pair, edges, face.gap, contact);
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
    FaceQuery widest = query_faces(a, b, at);
    uint face = widest.face;
    EdgeQuery best = {.normal = plane_of(a, face).xyz, .gap = widest.gap};
    best.on_b = dot(span, best.normal) < 0 ? start + span : start;
    if (best.gap < 0 || !is_over_face(a, face, best.normal, best.on_b, 0)) {
        float3 core = start, between = from_nearest_edge(a, start, span, &core);
        float3 normal = normalize_or(between, best.normal);
        float gap = dot(start, normal) + min(dot(span, normal), 0.0f) - convex_support(convex_a, normal);
        if (gap > best.gap + vertex_axis_bias(norm(between), at.position)) {
            best.normal = normal, best.on_b = core, best.gap = gap;
        }
        if (is_capsule) {
            query_segment(a, start, span, &best);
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
OUTLINE void collide_polytope(const Convex *a, const Convex *b, Frame at, Range range, uint axis, Contact *contact) {
    Polytope polytope;
    polytope_of(a, &polytope);
    if (b->kind == SHAPE_ROUND) {
        collide_polytope_round(a, &polytope, b, at, range, contact);
    } else {
        collide_polytopes(a, &polytope, b, at, range, axis, contact);
    }
}

#endif
