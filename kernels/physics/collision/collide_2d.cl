// The 2D narrow phase: SAT and clipping. Every piece is a polygon with a radius; capsules and segments have two sides.
#pragma once

#include "kernels/physics/shape/convex.cl"

#if DIMENSIONS == 2

typedef struct Frame2d {
    float2 position;
    float2 x_axis; // the cosine and sine of its angle
} Frame2d;

INLINE Frame2d frame_2d(Frame f) {
    float z = f.rotation.z;
    return (Frame2d){f.position.xy, (float2)(1 - 2 * z * z, 2 * z * f.rotation.w)};
}

INLINE float2 left_perp(float2 v) {
    return (float2)(-v.y, v.x);
}

INLINE float2 rotate_2d(Frame2d f, float2 v) {
    return f.x_axis * v.x + left_perp(f.x_axis) * v.y;
}

INLINE float2 inv_rotate_2d(Frame2d f, float2 v) {
    return (float2)(dot(f.x_axis, v), dot(left_perp(f.x_axis), v));
}

// A polygon's edge, which runs anticlockwise.
typedef struct Side {
    float2 from, to, normal;
} Side;

INLINE Side side_placed(Frame2d f, Side side) {
    return (Side){f.position + rotate_2d(f, side.from), f.position + rotate_2d(f, side.to), rotate_2d(f, side.normal)};
}

// The side whose normal is nearest to the direction.
INLINE Side box_side(float2 half_size, float2 direction) {
    float2 normal =
        fabs(direction.x) > fabs(direction.y) ? (float2)(sign_of(direction.x), 0) : (float2)(0, sign_of(direction.y));
    return (Side){(normal - left_perp(normal)) * half_size, (normal + left_perp(normal)) * half_size, normal};
}

// Clips the incident side to the reference side, which is b's if `on_b`, and adds the ends that are left.
INLINE void clip_to_side(Side reference, Side incident, bool on_b, float radius_a, float radius_b, Range range,
                         Contact *contact) {
    float2 normal = reference.normal, along = left_perp(normal);
    float start = dot(incident.to - reference.from, along), end = dot(incident.from - reference.from, along);
    float limit = dot(reference.to - reference.from, along) + CLIP_TOLERANCE;
    if (end < -CLIP_TOLERANCE || start > limit) {
        return;
    }
    float2 slope = (incident.from - incident.to) / max(end - start, 1e-12f);
    float2 first = incident.to + slope * max(-CLIP_TOLERANCE - start, 0.0f);
    float2 second = incident.from - slope * max(end - limit, 0.0f);
    UNROLL for (int i = 0; i < 2; i++) {
        float2 point = i ? second : first;
        float height = dot(point - reference.from, normal);
        if (i == 0 || dot(second - first, second - first) > 1e-12f) {
            point -= normal * (on_b ? height - radius_b : radius_b);
            contact_add(contact, (float3)(point, 0), height - radius_a - radius_b, range);
        }
    }
}

INLINE void collide_rectangles(float2 half_a, float2 half_b, Frame2d at, Range range, Contact *contact) {
    float2 size = fabs(at.x_axis), centre = at.position, centre_in_b = inv_rotate_2d(at, centre);
    float2 gaps_a = fabs(centre) - half_a - size * half_b.x - size.yx * half_b.y;
    float2 gaps_b = fabs(centre_in_b) - half_b - size * half_a.x - size.yx * half_a.y;
    bool on_b = max(gaps_b.x, gaps_b.y) > max(gaps_a.x, gaps_a.y) + FACE_BIAS;
    float2 gaps = on_b ? gaps_b : gaps_a, towards = on_b ? centre_in_b : centre;
    float2 face = gaps.x > gaps.y ? (float2)(sign_of(towards.x), 0) : (float2)(0, sign_of(towards.y));
    float2 normal = on_b ? rotate_2d(at, face) : face;
    if (contact_begin(contact, (float3)(normal, 0), max(gaps.x, gaps.y), range)) {
        Side of_a = box_side(half_a, normal), of_b = side_placed(at, box_side(half_b, -inv_rotate_2d(at, normal)));
        clip_to_side(on_b ? of_b : of_a, on_b ? of_a : of_b, on_b, 0, 0, range, contact);
    }
}

// A circle against a, which is a box or a round shape.
INLINE void collide_circle(const Convex *a, float radius, float2 centre, Range range, Contact *contact) {
    float2 half_size = a->half_size.xy, outside = centre - max(min(centre, half_size), -half_size);
    float distance = sqrt(dot(outside, outside));
    float2 normal = outside / max(distance, 1e-6f);
    if (distance <= 1e-6f) {
        float2 gaps = fabs(centre) - half_size;
        normal = gaps.x > gaps.y ? (float2)(sign_of(centre.x), 0) : (float2)(0, sign_of(centre.y));
        distance = max(gaps.x, gaps.y);
    }
    if (contact_begin(contact, (float3)(normal, 0), distance - a->radius - radius, range)) {
        contact_add(contact, (float3)(centre - normal * radius, 0), contact->gap, range);
    }
}

INLINE uint side_count(const Convex *convex) {
    return convex->kind == SHAPE_HULL ? listed_vertex_count(convex) : convex->kind == SHAPE_BOX ? 4 : 2;
}

// A side's row, as a hull stores it. A box's sides are in the order +x, +y, -x, -y.
INLINE float4 side_row(const Convex *convex, uint index) {
    if (lists_vertices(convex)) {
        return convex->rows[index + (convex->kind == SHAPE_HULL)];
    }
    uint quarter = convex->kind == SHAPE_BOX ? index : 2 * index;
    float2 normal = (quarter & 1 ? (float2)(0, 1) : (float2)(1, 0)) * (quarter & 2 ? -1.0f : 1.0f);
    return (float4)((normal - left_perp(normal)) * convex->half_size.xy, normal);
}

INLINE Side side_at(const Convex *convex, uint index) {
    float4 row = side_row(convex, index), next = side_row(convex, index + 1 < side_count(convex) ? index + 1 : 0);
    return (Side){SIDE_START(row), SIDE_START(next), SIDE_NORMAL(row)};
}

// Of the two sides at the support vertex along a direction, the one whose normal is nearer to it.
OUTLINE uint side_facing(const Convex *convex, float2 direction) {
    uint count = side_count(convex), top = 0;
    for (uint i = 1; i < count; i++) {
        top = dot(SIDE_START(side_row(convex, i)) - SIDE_START(side_row(convex, top)), direction) > 0 ? i : top;
    }
    uint before = (top ? top : count) - 1;
    return dot(SIDE_NORMAL(side_row(convex, top)) - SIDE_NORMAL(side_row(convex, before)), direction) >= 0 ? top
                                                                                                           : before;
}

// SAT over a's sides: returns the normal with the greatest separation, and that separation.
OUTLINE float4 query_sides(const Convex *a, const Convex *b, Frame at) {
    Frame2d placed = frame_2d(at);
    float4 best = (float4)(0, 1, 0, -HUGE_LENGTH);
    for (uint i = 0, count = side_count(a); i < count; i++) {
        float2 start = SIDE_START(side_row(a, i)), normal = SIDE_NORMAL(side_row(a, i));
        float gap =
            dot(placed.position - start, normal) - convex_support(b, (float3)(-inv_rotate_2d(placed, normal), 0));
        best = gap > SEPARATION(best) ? (float4)(normal, 0, gap) : best;
    }
    return (float4)(best.xyz, SEPARATION(best) - a->radius);
}

// Clips the two sides that face each other along the contact's normal.
OUTLINE void add_facing_sides(const Convex *a, const Convex *b, Frame at, bool on_b, Range range, Contact *contact) {
    Frame2d placed = frame_2d(at);
    Side of_a = side_at(a, side_facing(a, contact->normal.xy));
    Side of_b = side_placed(placed, side_at(b, side_facing(b, -inv_rotate_2d(placed, contact->normal.xy))));
    clip_to_side(on_b ? of_b : of_a, on_b ? of_a : of_b, on_b, a->radius, b->radius, range, contact);
}

// The shortest vector from a vertex of a to an end of capsule b's segment. Also sets that end.
INLINE float2 closest_vertices(const Convex *a, const Convex *b, Frame2d at, float2 *closest_end) {
    float2 best = (float2)(1e15f, 0);
    for (uint end = 0; end < 2; end++) {
        float2 core = at.position + rotate_2d(at, SIDE_START(side_row(b, end)));
        for (uint i = 0, count = side_count(a); i < count; i++) {
            float2 between = core - SIDE_START(side_row(a, i));
            bool is_closer = dot(between, between) < dot(best, best);
            best = is_closer ? between : best, *closest_end = is_closer ? core : *closest_end;
        }
    }
    return best;
}

// The true distance lies along a side's normal or between two vertices, and no axis gives more, so the widest gap wins.
OUTLINE void collide_polygons(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    bool is_round = b->kind == SHAPE_ROUND, is_circle = is_round && b->half_size.y == 0;
    Frame2d placed = frame_2d(at);
    float4 of_a = query_sides(a, b, at), of_b = is_circle ? of_a : query_sides(b, a, frame_inverse(at));
    bool on_b = SEPARATION(of_b) > SEPARATION(of_a) + (is_round ? 1e-5f : FACE_BIAS), at_corner = false;
    float3 normal = (float3)(on_b ? -rotate_2d(placed, of_b.xy) : of_a.xy, 0);
    float gap = on_b ? SEPARATION(of_b) : SEPARATION(of_a);
    float2 closest_end = 0;
    if (is_round) {
        float3 between = (float3)(closest_vertices(a, b, placed, &closest_end), 0),
               direction = normalize_or(between, normal);
        float corner_gap = min_projection(b, at, direction) - convex_support(a, direction);
        at_corner = corner_gap > gap + vertex_axis_bias(norm(between), at.position);
        normal = at_corner ? direction : normal, gap = at_corner ? corner_gap : gap;
    }
    if (!contact_begin(contact, normal, gap, range)) {
        return;
    }
    // A capsule that lies flat with its end on a corner still needs both its points.
    if (!at_corner || (!is_circle && fabs(dot(normal.xy, placed.x_axis)) > 0.99999f)) {
        add_facing_sides(a, b, at, on_b || at_corner, range, contact);
    }
    if (is_round && contact->count == 0) {
        contact_add(contact, (float3)(closest_end, 0) - normal * b->radius, gap, range);
    }
}

// If only one of the two is round, it is b.
INLINE void collide_2d(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    if (a->kind == SHAPE_BOX && b->kind == SHAPE_BOX) {
        collide_rectangles(a->half_size.xy, b->half_size.xy, frame_2d(at), range, contact);
    } else if (b->kind == SHAPE_ROUND && b->half_size.y == 0 && !lists_vertices(a)) {
        collide_circle(a, b->radius, at.position.xy, range, contact);
    } else {
        collide_polygons(a, b, at, range, contact);
    }
}

#endif
