// The method of collide_2d.cl, for a pair in each SIMD lane. No lane's result depends on the others.
#pragma once

#include "kernels/physics/collision/contact_lanes.cl"

#if DIMENSIONS == 2 && LANES > 1

#define MAX_LANE_SIDES 8U

INLINE bool collides_in_lanes(const Convex *convex) {
    return convex->kind == SHAPE_HULL ? listed_vertex_count(convex) <= MAX_LANE_SIDES : convex->kind != SHAPE_MESH;
}

// Turned into a's frame, but about its own position. A lane with fewer sides than the rest repeats its first.
typedef struct LanePolygon {
    Linear starts[MAX_LANE_SIDES + 1], normals[MAX_LANE_SIDES];
    Real gaps[MAX_LANE_SIDES]; // of the other polygon over each side, were they both at one position
    Real radius;
    Mask is_round, is_circle;
    uint side_count;
} LanePolygon;

// What the SAT needs of two pieces, wherever b is moved without turning.
typedef struct LaneSat {
    LanePolygon a, b;
} LaneSat;

typedef struct LaneAxis {
    Linear normal;
    Real gap;
    Mask on_b, at_corner;
    Linear corner; // for a round pair: b's vertex that is nearest to one of a's
} LaneAxis;

INLINE void load_polygon(LanePolygon *polygon, const LaneConvex *convex, const global float4 *geometry, Quat rotation) {
    Mask is_hull = convex->kind == SHAPE_HULL, is_box = convex->kind == SHAPE_BOX;
    Index count = is_box ? (Index)4 : (Index)2, header = is_hull ? convex->first_row : (Index)0;
    if (any_lane(is_hull)) {
        count = is_hull ? gather_index((const global uint *)geometry, 4 * header) : count;
    }
    uint i = 0;
    for (; i < MAX_LANE_SIDES && any_lane(count > i); i++) {
        Index side = count > i ? (Index)i : (Index)0, quarter = is_box ? side : 2 * side;
        Real x = quarter == 0 ? (Real)1 : quarter == 2 ? (Real)-1 : (Real)0;
        Real y = quarter == 1 ? (Real)1 : quarter == 3 ? (Real)-1 : (Real)0;
        Linear start = linear_mul((Linear){{x + y, y - x}}, convex->half_size), normal = {{x, y}};
        if (any_lane(is_hull)) {
            Real row[4];
            gather_four(geometry, 1, is_hull ? header + 1 + side : (Index)0, row);
            start = linear_pick(is_hull, (Linear){{row[0], row[1]}}, start);
            normal = linear_pick(is_hull, (Linear){{row[2], row[3]}}, normal);
        }
        polygon->starts[i] = rotated(rotation, start), polygon->normals[i] = rotated(rotation, normal);
    }
    polygon->starts[i] = polygon->starts[0], polygon->side_count = i, polygon->radius = convex->radius;
    polygon->is_round = convex->kind == SHAPE_ROUND;
    polygon->is_circle = polygon->is_round & (convex->half_size.axis[1] == 0);
}

INLINE Real lowest_along(const LanePolygon *polygon, Linear direction) {
    Real lowest = HUGE_LENGTH;
    for (uint i = 0; i < polygon->side_count; i++) {
        lowest = lane_min(lowest, linear_dot(polygon->starts[i], direction));
    }
    return lowest - polygon->radius;
}

INLINE void measure_sides(LanePolygon *own, const LanePolygon *other, Mask is_ignored) {
    for (uint i = 0; i < own->side_count; i++) {
        Real gap = lowest_along(other, own->normals[i]) - linear_dot(own->starts[i], own->normals[i]) - own->radius;
        own->gaps[i] = is_ignored ? (Real)-HUGE_LENGTH : gap;
    }
}

INLINE void begin_lane_sat(LaneSat *sat, const LaneConvex *a, const LaneConvex *b, Quat rotation,
                           const global float4 *geometry) {
    load_polygon(&sat->a, a, geometry, quat(vec(0, 0, 0), 1));
    load_polygon(&sat->b, b, geometry, rotation);
    // A circle has no sides, but two at one spot need some axis.
    measure_sides(&sat->a, &sat->b, sat->a.is_circle & ~sat->b.is_circle);
    measure_sides(&sat->b, &sat->a, sat->b.is_circle);
}

INLINE Real widest_side(const LanePolygon *polygon, Linear to_other, Linear *normal) {
    Real widest = -HUGE_LENGTH;
    *normal = polygon->normals[0];
    for (uint i = 0; i < polygon->side_count; i++) {
        Real gap = polygon->gaps[i] + linear_dot(polygon->normals[i], to_other);
        *normal = linear_pick(gap > widest, polygon->normals[i], *normal), widest = lane_max(gap, widest);
    }
    return widest;
}

INLINE void try_corners(const LaneSat *sat, Linear position, Mask is_round, LaneAxis *axis) {
    Linear nearest = {{0}};
    Real least = HUGE_LENGTH;
    for (uint k = 0; k < sat->b.side_count; k++) {
        Linear corner = linear_add(position, sat->b.starts[k], 1.0f);
        for (uint i = 0; i < sat->a.side_count; i++) {
            Linear between = linear_sub(corner, sat->a.starts[i]);
            Real squared = linear_dot(between, between);
            nearest = linear_pick(squared < least, between, nearest);
            axis->corner = linear_pick(squared < least, corner, axis->corner), least = lane_min(squared, least);
        }
    }
    Real distance = sqrt(least);
    Linear normal = linear_scale(nearest, 1 / lane_max(distance, 1e-10f));
    Real gap = linear_dot(position, normal) + lowest_along(&sat->b, normal) +
               lowest_along(&sat->a, linear_scale(normal, -1.0f));
    // See vertex_axis_bias.
    Real noise = 1e-5f + 5e-7f * lane_max(fabs(position.axis[0]), fabs(position.axis[1]));
    axis->at_corner = is_round & (distance > 1e-10f) & (gap > axis->gap + (distance < 20 * noise ? noise : (Real)0));
    axis->normal = linear_pick(axis->at_corner, normal, axis->normal), axis->gap = axis->at_corner ? gap : axis->gap;
}

INLINE LaneAxis widest_lane_axis(const LaneSat *sat, Linear position, LaneRange range) {
    (void)range;
    Linear of_a, of_b;
    Real gap_a = widest_side(&sat->a, position, &of_a),
         gap_b = widest_side(&sat->b, linear_scale(position, -1.0f), &of_b);
    Mask is_round = sat->a.is_round | sat->b.is_round,
         on_b = gap_b > gap_a + (is_round ? (Real)1e-5f : (Real)FACE_BIAS);
    LaneAxis axis = {linear_pick(on_b, linear_scale(of_b, -1.0f), of_a), on_b ? gap_b : gap_a, on_b, 0, {{0}}};
    if (any_lane(is_round)) {
        try_corners(sat, position, is_round, &axis);
    }
    return axis;
}

typedef struct LaneSide {
    Linear from, to, normal;
} LaneSide;

INLINE LaneSide lane_side_pick(Mask mask, LaneSide a, LaneSide b) {
    return (LaneSide){linear_pick(mask, a.from, b.from), linear_pick(mask, a.to, b.to),
                      linear_pick(mask, a.normal, b.normal)};
}

INLINE LaneSide lane_side_facing(const LanePolygon *polygon, Linear direction) {
    LaneSide best = {.from = {{0}}};
    Real most = -HUGE_LENGTH;
    for (uint i = 0; i < polygon->side_count; i++) {
        Real facing = linear_dot(polygon->normals[i], direction);
        LaneSide side = {polygon->starts[i], polygon->starts[i + 1], polygon->normals[i]};
        best = lane_side_pick(facing > most, side, best), most = lane_max(facing, most);
    }
    return best;
}

// A capsule that lies flat with its end on a corner still needs both its points.
INLINE Mask lies_flat(const LanePolygon *polygon, Linear normal) {
    return polygon->is_round & ~polygon->is_circle & (fabs(linear_dot(polygon->normals[0], normal)) > 0.99999f);
}

INLINE LaneContact lane_contact_on(const LaneSat *sat, Linear position, LaneRange range, const LaneAxis *axis) {
    Real furthest = lane_range_along(range, axis->normal), radius_b = sat->b.radius;
    LaneSide of_a = lane_side_facing(&sat->a, axis->normal),
             of_b = lane_side_facing(&sat->b, linear_scale(axis->normal, -1.0f));
    of_b.from = linear_add(of_b.from, position, 1.0f), of_b.to = linear_add(of_b.to, position, 1.0f);
    Mask b_is_flat = lies_flat(&sat->b, axis->normal), on_b = axis->at_corner ? b_is_flat : axis->on_b;
    LaneSide reference = lane_side_pick(on_b, of_b, of_a), incident = lane_side_pick(on_b, of_a, of_b);

    Linear normal = reference.normal, along = {{-normal.axis[1], normal.axis[0]}};
    Real start = linear_dot(linear_sub(incident.to, reference.from), along),
         end = linear_dot(linear_sub(incident.from, reference.from), along),
         limit = linear_dot(linear_sub(reference.to, reference.from), along) + CLIP_TOLERANCE;
    Linear slope = linear_scale(linear_sub(incident.from, incident.to), 1 / lane_max(end - start, 1e-12f));
    Linear ends[2] = {linear_add(incident.to, slope, lane_max(-CLIP_TOLERANCE - start, 0.0f)),
                      linear_add(incident.from, slope, -lane_max(end - limit, 0.0f))};
    Mask is_in_range = axis->gap <= furthest;
    Mask clips = is_in_range & (~axis->at_corner | b_is_flat | lies_flat(&sat->a, axis->normal)) &
                 (end >= -CLIP_TOLERANCE) & (start <= limit);
    LaneContact contact = {.count = 0};
    UNROLL for (int i = 0; i < 2; i++) {
        Real height = linear_dot(linear_sub(ends[i], reference.from), normal),
             separation = height - sat->a.radius - radius_b;
        lane_contact_add(&contact, clips & (separation <= furthest),
                         linear_add(ends[i], normal, on_b ? radius_b - height : -radius_b), separation);
        Linear span = linear_sub(ends[1], ends[0]);
        clips &= linear_dot(span, span) > 1e-12f;
    }
    lane_contact_add(&contact, is_in_range & (sat->a.is_round | sat->b.is_round) & (contact.count == 0),
                     linear_add(axis->corner, axis->normal, -radius_b), axis->gap);
    return contact;
}

#endif
