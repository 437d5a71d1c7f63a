// The method of collide_boxes.cl, for a pair in each SIMD lane. No lane's result depends on the others.
#pragma once

#include "kernels/physics/collision/contact_lanes.cl"

#if DIMENSIONS == 3 && LANES > 1

INLINE bool collides_in_lanes(const Convex *convex) {
    return convex->kind == SHAPE_BOX;
}

// The SAT's axes are a's three, b's three, and then each of b's crossed with each of a's.
enum { FIRST_AXIS_OF_B = 3, FIRST_EDGE_AXIS = 6, BOX_AXES = 15 };

// What the SAT needs of two boxes, wherever b is moved without turning.
typedef struct LaneSat {
    Vec axes[BOX_AXES];
    Real extents[BOX_AXES]; // of both boxes together
    Real half_sizes[FIRST_EDGE_AXIS];
} LaneSat;

typedef struct LaneAxis {
    Linear normal;
    Real gap;
    Index index;
} LaneAxis;

INLINE Real component(Vec v, int axis) {
    return axis % 3 == 0 ? v.x : axis % 3 == 1 ? v.y : v.z;
}

INLINE void begin_lane_sat(LaneSat *sat, const LaneConvex *a, const LaneConvex *b, Quat rotation,
                           const global float4 *geometry) {
    (void)geometry;
    const Real *half_a = a->half_size.axis, *half_b = b->half_size.axis;
    Vec sizes[3];
    FOR_AXES (i) {
        Vec axis = sat->axes[FIRST_AXIS_OF_B + i] = quat_axis(rotation, i);
        sat->axes[i] = vec(i == 0, i == 1, i == 2), sizes[i] = vec(fabs(axis.x), fabs(axis.y), fabs(axis.z));
        sat->half_sizes[i] = half_a[i], sat->half_sizes[FIRST_AXIS_OF_B + i] = half_b[i];
    }
    FOR_AXES (k) {
        sat->extents[k] = half_a[k] + half_b[0] * component(sizes[0], k) + half_b[1] * component(sizes[1], k) +
                          half_b[2] * component(sizes[2], k);
        sat->extents[FIRST_AXIS_OF_B + k] = half_b[k] + vec_dot(sizes[k], VEC_OF_LINEAR(a->half_size));
        Vec edge = sat->axes[FIRST_AXIS_OF_B + k];
        FOR_AXES (i) {
            Vec across = i == 0 ? vec(0, -edge.z, edge.y) : i == 1 ? vec(edge.z, 0, -edge.x) : vec(-edge.y, edge.x, 0);
            Real squared = vec_dot(across, across), scale = 1 / sqrt(lane_max(squared, 1e-4f));
            Real extent = half_a[(i + 1) % 3] * component(sizes[k], i + 2) +
                          half_a[(i + 2) % 3] * component(sizes[k], i + 1) +
                          half_b[(k + 1) % 3] * component(sizes[(k + 2) % 3], i) +
                          half_b[(k + 2) % 3] * component(sizes[(k + 1) % 3], i);
            sat->axes[FIRST_EDGE_AXIS + 3 * k + i] = vec_scale(across, scale);
            sat->extents[FIRST_EDGE_AXIS + 3 * k + i] = squared > 1e-4f ? extent * scale : (Real)HUGE_LENGTH;
        }
    }
}

INLINE LaneAxis lane_axis_pick(Mask mask, LaneAxis a, LaneAxis b) {
    return (LaneAxis){linear_pick(mask, a.normal, b.normal), mask ? a.gap : b.gap, mask ? a.index : b.index};
}

INLINE LaneAxis widest_among(const LaneSat *sat, Linear position, uint first, uint end) {
    LaneAxis best = {.gap = -HUGE_LENGTH};
    for (uint i = first; i < end; i++) {
        LaneAxis axis = {linear_of(sat->axes[i]), 0, i};
        axis.gap = fabs(linear_dot(axis.normal, position)) - sat->extents[i];
        best = lane_axis_pick(axis.gap > best.gap, axis, best);
    }
    best.normal = linear_scale(best.normal, linear_dot(best.normal, position) < 0 ? (Real)-1 : (Real)1);
    return best;
}

INLINE LaneAxis widest_lane_axis(const LaneSat *sat, Linear position, LaneRange range) {
    LaneAxis of_a = widest_among(sat, position, 0, FIRST_AXIS_OF_B),
             of_b = widest_among(sat, position, FIRST_AXIS_OF_B, FIRST_EDGE_AXIS),
             edges = widest_among(sat, position, FIRST_EDGE_AXIS, BOX_AXES);
    LaneAxis face = lane_axis_pick(of_b.gap > of_a.gap + FACE_BIAS, of_b, of_a);
    Mask is_in_range = face.gap <= lane_range_along(range, face.normal);
    return lane_axis_pick(is_in_range & (edges.gap > face.gap + 2 * FACE_BIAS), edges, face);
}

// A box's axes and half sizes, cycled so that a chosen axis is the last.
typedef struct CycledBox {
    Vec axes[3];
    Real half_size[3];
} CycledBox;

// `last` is one of the SAT's first six axes, and so names a box too.
INLINE CycledBox cycled_box(const LaneSat *sat, Index last) {
    CycledBox box = {.half_size = {0}};
    UNROLL for (uint k = 0; k < FIRST_EDGE_AXIS; k++) {
        FOR_AXES (i) {
            uint from = k / 3 * 3 + (k + 1 + i) % 3;
            box.axes[i] = vec_pick(last == k, sat->axes[from], box.axes[i]);
            box.half_size[i] = last == k ? sat->half_sizes[from] : box.half_size[i];
        }
    }
    return box;
}

// The middle of the edge along a box's last axis that is furthest in a direction.
INLINE Vec edge_towards(const CycledBox *box, Vec direction) {
    Vec middle = vec(0, 0, 0);
    UNROLL for (int i = 0; i < 2; i++) {
        middle = vec_add_scaled(middle, box->axes[i],
                                vec_dot(box->axes[i], direction) < 0 ? -box->half_size[i] : box->half_size[i]);
    }
    return middle;
}

INLINE Vec point_on_edges(const LaneSat *sat, Vec position, const LaneAxis *axis) {
    Index edges = axis->index - FIRST_EDGE_AXIS, of_b = edges >= 6 ? (Index)2 : edges >= 3 ? (Index)1 : (Index)0;
    CycledBox a = cycled_box(sat, edges - 3 * of_b), b = cycled_box(sat, FIRST_AXIS_OF_B + of_b);
    Vec normal = VEC_OF_LINEAR(axis->normal), middle = vec_sub(position, edge_towards(&b, normal));
    Vec between = vec_sub(edge_towards(&a, normal), middle);
    Real cosine = vec_dot(a.axes[2], b.axes[2]);
    Real along = (vec_dot(between, b.axes[2]) - cosine * vec_dot(between, a.axes[2])) / (1 - cosine * cosine);
    return vec_add_scaled(middle, b.axes[2], lane_clamp(along, -b.half_size[2], b.half_size[2]));
}

// The corners of the overlap of two faces, where x and y lie along the reference face, and z is the height over it.
// There are two candidates on each incident edge, and one at each reference corner. An unused one's z is huge.
#define OVERLAP_CANDIDATES 12

// Liang and Barsky's clipping, along one axis.
INLINE void clip_to_slab(Real start, Real inverse_span, Real limit, Real *low, Real *high) {
    Real one = (-limit - start) * inverse_span, other = (limit - start) * inverse_span;
    *low = lane_max(*low, lane_min(one, other)), *high = lane_min(*high, lane_max(one, other));
}

INLINE Real finite_inverse(Real value) {
    return 1 / (fabs(value) < 1e-15f ? (Real)1e-15f : value);
}

// The incident face is its centre, and the vectors to the middles of two of its edges.
INLINE void overlap_corners(Vec centre, Vec u, Vec v, Real limit_x, Real limit_y, Vec *candidates) {
    Real inverses[2][2] = {{finite_inverse(2 * u.x), finite_inverse(2 * u.y)},
                           {finite_inverse(2 * v.x), finite_inverse(2 * v.y)}};
    Real inverse_area = finite_inverse(u.x * v.y - u.y * v.x);
    UNROLL for (int i = 0; i < 4; i++) {
        float sign_u = i == 0 || i == 3 ? 1 : -1, sign_v = i < 2 ? 1 : -1;
        Vec start = vec_add_scaled(vec_add_scaled(centre, u, sign_u), v, sign_v);
        Vec span = vec_scale(i % 2 ? v : u, -2 * sign_v);
        Real low = 0, high = 1;
        clip_to_slab(start.x, -sign_v * inverses[i % 2][0], limit_x, &low, &high);
        clip_to_slab(start.y, -sign_v * inverses[i % 2][1], limit_y, &low, &high);
        Vec enters = vec_add_scaled(start, span, low), leaves = vec_add_scaled(start, span, high);
        candidates[2 * i] = vec(enters.x, enters.y, low <= high ? enters.z : (Real)HUGE_LENGTH);
        candidates[2 * i + 1] = vec(leaves.x, leaves.y, ((low < high) & (high < 1)) ? leaves.z : (Real)HUGE_LENGTH);

        Real x = sign_u * limit_x - centre.x, y = sign_v * limit_y - centre.y;
        Real along_u = (x * v.y - y * v.x) * inverse_area, along_v = (u.x * y - u.y * x) * inverse_area;
        Real z = centre.z + along_u * u.z + along_v * v.z;
        candidates[8 + i] =
            vec(sign_u * limit_x, sign_v * limit_y, lane_max(fabs(along_u), fabs(along_v)) < 1 ? z : (Real)HUGE_LENGTH);
    }
}

// As reduce_manifold does.
INLINE LaneContact reduce_candidates_in_lanes(const Vec *candidates, Real highest) {
    Vec deepest = vec(0, 0, HUGE_LENGTH);
    for (int i = 0; i < OVERLAP_CANDIDATES; i++) {
        deepest =
            vec_pick((candidates[i].z <= highest) & (candidates[i].z < deepest.z - 1e-4f), candidates[i], deepest);
    }
    Vec furthest = deepest, left = deepest, right = deepest;
    Real longest = 0;
    for (int i = 0; i < OVERLAP_CANDIDATES; i++) {
        Vec away = vec_sub(candidates[i], deepest);
        Real squared = candidates[i].z <= highest ? vec_dot(away, away) : (Real)0;
        furthest = vec_pick(squared > longest, candidates[i], furthest), longest = lane_max(squared, longest);
    }
    Vec span = vec_sub(furthest, deepest);
    // With a fused multiply-add, the area at the furthest point is rounding rather than 0.
    Real most_left = 1e-6f * longest, most_right = -most_left;
    for (int i = 0; i < OVERLAP_CANDIDATES; i++) {
        Vec away = vec_sub(candidates[i], deepest);
        Real area = candidates[i].z <= highest ? span.x * away.y - span.y * away.x : (Real)0;
        left = vec_pick(area > most_left, candidates[i], left), most_left = lane_max(area, most_left);
        right = vec_pick(area < most_right, candidates[i], right), most_right = lane_min(area, most_right);
    }
    LaneContact contact = {.points = {linear_of(deepest), linear_of(furthest)}, .count = 2};
    lane_contact_add(&contact, most_left > 1e-6f * longest, linear_of(left), 0);
    lane_contact_add(&contact, most_right < -1e-6f * longest, linear_of(right), 0);
    return contact;
}

// The candidates that are no higher than `highest`, or four of them.
INLINE LaneContact keep_candidates(const Vec *candidates, Real highest) {
    LaneContact contact = {.count = 0};
    for (int i = 0; i < OVERLAP_CANDIDATES; i++) {
        lane_contact_add(&contact, candidates[i].z <= highest, linear_of(candidates[i]), 0);
    }
    Mask has_too_many = contact.count > MAX_POINTS;
    if (any_lane(has_too_many)) {
        LaneContact reduced = reduce_candidates_in_lanes(candidates, highest);
        UNROLL for (int i = 0; i < MAX_POINTS; i++) {
            contact.points[i] = linear_pick(has_too_many, reduced.points[i], contact.points[i]);
        }
        contact.count = has_too_many ? reduced.count : contact.count;
    }
    return contact;
}

INLINE Vec seen_from_box(const CycledBox *box, Vec v) {
    return vec(vec_dot(box->axes[0], v), vec_dot(box->axes[1], v), vec_dot(box->axes[2], v));
}

// Lanes whose `highest` is hugely negative get no points.
INLINE LaneContact clip_boxes(const LaneSat *sat, Vec position, const LaneAxis *axis, Real highest) {
    Mask on_b = axis->index >= FIRST_AXIS_OF_B;
    Real side = on_b ? (Real)-1 : (Real)1, most = -1;
    CycledBox reference = cycled_box(sat, axis->index);
    Vec normal = reference.axes[2] = vec_scale(VEC_OF_LINEAR(axis->normal), side);
    Index facing = 0;
    FOR_AXES (i) {
        Real cosine = fabs(on_b ? component(normal, i) : vec_dot(sat->axes[FIRST_AXIS_OF_B + i], normal));
        facing = cosine > most ? (Index)i : facing, most = lane_max(cosine, most);
    }
    CycledBox incident = cycled_box(sat, on_b ? facing : facing + FIRST_AXIS_OF_B);
    Real depth = vec_dot(incident.axes[2], normal) < 0 ? incident.half_size[2] : -incident.half_size[2];
    Vec centre = seen_from_box(&reference, vec_add_scaled(vec_scale(position, side), incident.axes[2], depth));
    centre.z -= reference.half_size[2];
    Vec candidates[OVERLAP_CANDIDATES];
    overlap_corners(centre, seen_from_box(&reference, vec_scale(incident.axes[0], incident.half_size[0])),
                    seen_from_box(&reference, vec_scale(incident.axes[1], incident.half_size[1])),
                    reference.half_size[0] + CLIP_TOLERANCE, reference.half_size[1] + CLIP_TOLERANCE, candidates);
    LaneContact contact = keep_candidates(candidates, highest);
    Vec origin = vec_add_scaled(vec_pick(on_b, position, vec(0, 0, 0)), normal, reference.half_size[2]);
    UNROLL for (int i = 0; i < MAX_POINTS; i++) {
        Vec local_point = VEC_OF_LINEAR(contact.points[i]);
        Vec point = vec_add_scaled(origin, normal, on_b ? (Real)0 : local_point.z);
        point =
            vec_add_scaled(vec_add_scaled(point, reference.axes[0], local_point.x), reference.axes[1], local_point.y);
        contact.points[i] = linear_of(point), contact.separations[i] = local_point.z;
    }
    return contact;
}

INLINE LaneContact lane_contact_on(const LaneSat *sat, Linear position, LaneRange range, const LaneAxis *axis) {
    Real furthest = lane_range_along(range, axis->normal);
    Mask is_in_range = axis->gap <= furthest, on_face = is_in_range & (axis->index < FIRST_EDGE_AXIS);
    LaneContact contact = {.count = 0};
    if (any_lane(on_face)) {
        contact = clip_boxes(sat, VEC_OF_LINEAR(position), axis, on_face ? furthest : (Real)-HUGE_LENGTH);
    }
    if (any_lane(is_in_range & ~on_face)) {
        lane_contact_add(&contact, is_in_range & ~on_face,
                         linear_of(point_on_edges(sat, VEC_OF_LINEAR(position), axis)), axis->gap);
    }
    return contact;
}

#endif
