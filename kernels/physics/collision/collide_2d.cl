// The narrow phase of two dimensions. Every piece is a polygon grown by a radius; capsules and segments have two sides.
#pragma once

#include "kernels/physics/shape/convex.cl"

#if DIMENSIONS == 2

typedef struct FlatFrame {
    float2 position;
    float2 x_axis; // the cosine and sine of its angle
} FlatFrame;

INLINE FlatFrame flat_frame(Frame f) {
    float z = f.rotation.z;
    FlatFrame result = {f.position.xy, (float2)(1 - 2 * z * z, 2 * z * f.rotation.w)};
    return result;
}

INLINE float2 left_of(float2 v) {
    return (float2)(-v.y, v.x);
}

INLINE float2 flat_turn(FlatFrame f, float2 v) {
    return f.x_axis * v.x + left_of(f.x_axis) * v.y;
}

INLINE float2 flat_turn_back(FlatFrame f, float2 v) {
    return (float2)(dot(f.x_axis, v), dot(left_of(f.x_axis), v));
}

// It runs anticlockwise round its polygon.
typedef struct Side {
    float2 from, to, normal;
} Side;

INLINE Side side_placed(FlatFrame f, Side side) {
    Side result = {f.position + flat_turn(f, side.from), f.position + flat_turn(f, side.to), flat_turn(f, side.normal)};
    return result;
}

// The side whose normal is nearest to the direction.
INLINE Side box_side(float2 half_size, float2 direction) {
    float2 normal =
        fabs(direction.x) > fabs(direction.y) ? (float2)(sign_of(direction.x), 0) : (float2)(0, sign_of(direction.y));
    Side side = {(normal - left_of(normal)) * half_size, (normal + left_of(normal)) * half_size, normal};
    return side;
}

// Adds the ends of the part of the incident side that lies over the reference side, which is b's if `on_b`.
INLINE void clip_to_side(Side reference, Side incident, bool on_b, float radius_a, float radius_b, Range range,
                         Contact *contact) {
    float2 normal = reference.normal, along = left_of(normal);
    float start = dot(incident.to - reference.from, along), end = dot(incident.from - reference.from, along);
    float limit = dot(reference.to - reference.from, along) + CLIP_SLACK;
    if (end < -CLIP_SLACK || start > limit) {
        return;
    }
    float2 slope = (incident.from - incident.to) / max(end - start, 1e-12f);
    float2 first = incident.to + slope * max(-CLIP_SLACK - start, 0.0f);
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

INLINE void collide_rectangles(float2 half_a, float2 half_b, FlatFrame at, Range range, Contact *contact) {
    float2 size = fabs(at.x_axis), centre = at.position, centre_in_b = flat_turn_back(at, centre);
    float2 gaps_a = fabs(centre) - half_a - size * half_b.x - size.yx * half_b.y;
    float2 gaps_b = fabs(centre_in_b) - half_b - size * half_a.x - size.yx * half_a.y;
    bool on_b = max(gaps_b.x, gaps_b.y) > max(gaps_a.x, gaps_a.y) + FACE_PREFERENCE;
    float2 gaps = on_b ? gaps_b : gaps_a, towards = on_b ? centre_in_b : centre;
    float2 face = gaps.x > gaps.y ? (float2)(sign_of(towards.x), 0) : (float2)(0, sign_of(towards.y));
    float2 normal = on_b ? flat_turn(at, face) : face;
    if (contact_begin(contact, (float3)(normal, 0), max(gaps.x, gaps.y), range)) {
        Side of_a = box_side(half_a, normal), of_b = side_placed(at, box_side(half_b, -flat_turn_back(at, normal)));
        clip_to_side(on_b ? of_b : of_a, on_b ? of_a : of_b, on_b, 0, 0, range, contact);
    }
}

// Here a is a rectangle or a round shape.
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

// Where a side starts, and its normal. A box's sides are in the order +x, +y, -x, -y.
INLINE float4 side_row(const Convex *convex, uint index) {
    if (convex->kind > SHAPE_BOX) {
        return convex->rows[index + (convex->kind == SHAPE_HULL)];
    }
    uint quarter = convex->kind == SHAPE_BOX ? index : 2 * index;
    float2 normal = (quarter & 1 ? (float2)(0, 1) : (float2)(1, 0)) * (quarter & 2 ? -1.0f : 1.0f);
    return (float4)((normal - left_of(normal)) * convex->half_size.xy, normal);
}

INLINE Side side_at(const Convex *convex, uint index) {
    float4 row = side_row(convex, index);
    Side side = {row.xy, side_row(convex, index + 1 < side_count(convex) ? index + 1 : 0).xy, row.zw};
    return side;
}

// Of the two sides at the vertex that is furthest along a direction, the one that faces it better.
OUTLINE uint side_facing(const Convex *convex, float2 direction) {
    uint count = side_count(convex), top = 0;
    for (uint i = 1; i < count; i++) {
        top = dot(side_row(convex, i).xy - side_row(convex, top).xy, direction) > 0 ? i : top;
    }
    uint before = (top ? top : count) - 1;
    return dot(side_row(convex, top).zw - side_row(convex, before).zw, direction) >= 0 ? top : before;
}

// The side of a that b is furthest outside: its normal, and the gap.
OUTLINE float3 widest_side(const Convex *a, const Convex *b, Frame at) {
    FlatFrame flat = flat_frame(at);
    float3 best = (float3)(0, 1, -HUGE_LENGTH);
    for (uint i = 0, count = side_count(a); i < count; i++) {
        float4 row = side_row(a, i);
        float gap = dot(flat.position - row.xy, row.zw) - convex_support(b, (float3)(-flat_turn_back(flat, row.zw), 0));
        best = gap > best.z ? (float3)(row.zw, gap) : best;
    }
    return (float3)(best.xy, best.z - a->radius);
}

// Adds the points between the sides that look at each other along the contact's normal.
OUTLINE void add_facing_sides(const Convex *a, const Convex *b, Frame at, bool on_b, Range range, Contact *contact) {
    FlatFrame flat = flat_frame(at);
    Side of_a = side_at(a, side_facing(a, contact->normal.xy));
    Side of_b = side_placed(flat, side_at(b, side_facing(b, -flat_turn_back(flat, contact->normal.xy))));
    clip_to_side(on_b ? of_b : of_a, on_b ? of_a : of_b, on_b, a->radius, b->radius, range, contact);
}

// The end of a round b's core that is nearest to a vertex of a, and the way from that vertex to it.
INLINE float4 nearest_corners(const Convex *a, const Convex *b, FlatFrame at) {
    float4 best = (float4)(0, 0, 1e15f, 0);
    for (uint end = 0; end < 2; end++) {
        float2 core = at.position + flat_turn(at, side_row(b, end).xy);
        for (uint i = 0, count = side_count(a); i < count; i++) {
            float2 between = core - side_row(a, i).xy;
            best = dot(between, between) < dot(best.zw, best.zw) ? (float4)(core, between) : best;
        }
    }
    return best;
}

// The true distance lies along a side's normal or between two corners, and no axis gives more, so the widest wins.
OUTLINE void collide_polygons(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    bool is_round = b->kind == SHAPE_ROUND, is_circle = is_round && b->half_size.y == 0;
    FlatFrame flat = flat_frame(at);
    float3 of_a = widest_side(a, b, at), of_b = is_circle ? of_a : widest_side(b, a, frame_inverse(at));
    bool on_b = of_b.z > of_a.z + (is_round ? 1e-5f : FACE_PREFERENCE), at_corner = false;
    float3 normal = (float3)(on_b ? -flat_turn(flat, of_b.xy) : of_a.xy, 0);
    float gap = on_b ? of_b.z : of_a.z;
    float4 corners = 0;
    if (is_round) {
        corners = nearest_corners(a, b, flat);
        float3 between = (float3)(corners.zw, 0), direction = direction_or(between, normal);
        float corner_gap = convex_lowest(b, at, direction) - convex_support(a, direction);
        at_corner = corner_gap > gap + corner_handicap(norm(between), at.position);
        normal = at_corner ? direction : normal, gap = at_corner ? corner_gap : gap;
    }
    if (!contact_begin(contact, normal, gap, range)) {
        return;
    }
    // A capsule that lies flat with its end on a corner still needs both its points.
    if (!at_corner || (!is_circle && fabs(dot(normal.xy, flat.x_axis)) > 0.99999f)) {
        add_facing_sides(a, b, at, on_b || at_corner, range, contact);
    }
    if (is_round && contact->count == 0) {
        contact_add(contact, (float3)(corners.xy, 0) - normal * b->radius, gap, range);
    }
}

// If only one of the two is round, it is b.
INLINE void collide_flat(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    if (a->kind == SHAPE_BOX && b->kind == SHAPE_BOX) {
        collide_rectangles(a->half_size.xy, b->half_size.xy, flat_frame(at), range, contact);
    } else if (b->kind == SHAPE_ROUND && b->half_size.y == 0 && a->kind <= SHAPE_BOX) {
        collide_circle(a, b->radius, at.position.xy, range, contact);
    } else {
        collide_polygons(a, b, at, range, contact);
    }
}

#endif
