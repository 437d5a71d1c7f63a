// Box against box: the separating axis test (SAT) over 15 axes, then face clipping.
#pragma once

#include "kernels/physics/shape/convex.cl"

// Sutherland-Hodgman: clips a convex polygon to the half-space dot(point, axis) <= limit.
INLINE uint clip_polygon(const float4 *in, uint count, float4 axis, float limit, float4 *out) {
    uint kept = 0;
    float4 last = in[max(count, 1U) - 1];
    float last_excess = dot(last, axis) - limit;
    for (uint i = 0; i < count; i++) {
        float excess = dot(in[i], axis) - limit;
        if ((excess > 0) != (last_excess > 0)) {
            out[kept++] = last + (in[i] - last) * (last_excess / (last_excess - excess));
        }
        out[kept] = in[i];
        kept += excess <= 0;
        last = in[i], last_excess = excess;
    }
    return kept;
}

// Clips b's incident face to a's reference face, whose normal is the contact's.
OUTLINE void clip_to_face(float3 half_a, float3 half_b, Frame at, Range range, Contact *contact) {
    float3 normal = contact->normal;
    Axes axes = axes_of(at.rotation);
    float3 facing = axes_inv_mul(axes, normal), incident = largest_axis(fabs(facing));
    float3 centre = at.position - axes_mul(axes, incident * half_b) * sign_of(dot(incident, facing));
    float4 u = (float4)(axes_mul(axes, incident.zxy * half_b), 0),
           v = (float4)(axes_mul(axes, incident.yzx * half_b), 0);
    float4 middle = (float4)(centre, 0);
    // Each of four clips can add a corner, and a clip writes one place ahead.
    float4 polygon[10] = {middle + u + v, middle - u + v, middle - u - v, middle + u - v}, spare[10];
    uint count = 4;
    float3 side = fabs(normal).zxy;
    for (int i = 0; i < 2; i++, side = side.zxy) {
        float limit = dot(half_a, side) + CLIP_TOLERANCE;
        float spread = fabs(dot(u.xyz, side)) + fabs(dot(v.xyz, side));
        if (fabs(dot(centre, side)) + spread > limit) {
            count = clip_polygon(polygon, count, (float4)(side, 0), limit, spare);
            count = clip_polygon(spare, count, (float4)(-side, 0), limit, polygon);
        }
    }
    float height = dot(half_a, fabs(normal)), furthest = range_along(range, normal);
    uint kept = 0;
    for (uint i = 0; i < count; i++) {
        spare[kept] = (float4)(polygon[i].xyz, dot(polygon[i].xyz, normal) - height);
        kept += SEPARATION(spare[kept]) <= furthest;
    }
    reduce_manifold(contact, spare, kept);
}

typedef struct EdgeAxis {
    float3 along_a, along_b; // unit axes, each in its own box's frame
    float gap;
} EdgeAxis;

// Tests the axes from one edge direction of b crossed with all three of a.
INLINE void test_edge_axes(EdgeAxis *best, float3 half_a, float3 centre, float3 edge, float3 which, float3 extent_b) {
    float3 size = fabs(edge), squares = edge * edge, sine_squared = squares.yzx + squares.zxy;
    float3 gaps = fabs(cross(edge, centre)) - half_a.yzx * size.zxy - half_a.zxy * size.yzx - extent_b;
    gaps = sine_squared > 1e-4f ? gaps / sqrt(max(sine_squared, 1e-4f)) : -HUGE_LENGTH;
    if (max_of(gaps) > best->gap) {
        best->gap = max_of(gaps), best->along_a = largest_axis(gaps), best->along_b = which;
    }
}

INLINE void collide_edges(float3 half_a, float3 half_b, float3 centre, Axes axes, EdgeAxis edges, Range range,
                          Contact *contact) {
    float3 edge_b = axes_mul(axes, edges.along_b), normal = normalize_or(cross(edges.along_a, edge_b), 0);
    normal *= sign_of(dot(normal, centre));
    if (!contact_begin(contact, normal, edges.gap, range)) {
        return;
    }
    float3 middle_a = copysign(half_a, normal) * (1.0f - edges.along_a);
    float3 middle_b = centre - axes_mul(axes, copysign(half_b, axes_inv_mul(axes, normal)) * (1.0f - edges.along_b));
    float3 between = middle_a - middle_b;
    float cosine = dot(edges.along_a, edge_b), half_length = dot(half_b, edges.along_b);
    float along = (dot(between, edge_b) - cosine * dot(between, edges.along_a)) / (1 - cosine * cosine);
    contact_add(contact, middle_b + edge_b * clamp(along, -half_length, half_length), edges.gap, range);
}

INLINE void collide_boxes(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    float3 half_a = a->half_size, half_b = b->half_size, centre = at.position;
    Axes axes = axes_of(at.rotation), sizes = axes_absolute(axes);
    float3 centre_in_b = axes_inv_mul(axes, centre);
    float3 gaps_a = fabs(centre) - half_a - axes_mul(sizes, half_b);
    float3 gaps_b = fabs(centre_in_b) - half_b - axes_inv_mul(sizes, half_a);
    bool on_b = max_of(gaps_b) > max_of(gaps_a) + FACE_BIAS;
    float3 face = largest_axis(on_b ? gaps_b : gaps_a);
    face *= sign_of(dot(face, on_b ? centre_in_b : centre));
    float gap = max_of(on_b ? gaps_b : gaps_a);
    if (!contact_begin(contact, on_b ? axes_mul(axes, face) : face, gap, range)) {
        return;
    }

    EdgeAxis edges = {.gap = -HUGE_LENGTH};
    test_edge_axes(&edges, half_a, centre, axes.x, (float3)(1, 0, 0), half_b.y * sizes.z + half_b.z * sizes.y);
    test_edge_axes(&edges, half_a, centre, axes.y, (float3)(0, 1, 0), half_b.z * sizes.x + half_b.x * sizes.z);
    test_edge_axes(&edges, half_a, centre, axes.z, (float3)(0, 0, 1), half_b.x * sizes.y + half_b.y * sizes.x);
    if (edges.gap > gap + 2 * FACE_BIAS) {
        collide_edges(half_a, half_b, centre, axes, edges, range, contact);
    } else if (on_b) {
        contact->normal = -face;
        clip_to_face(half_b, half_a, frame_inverse(at), range_swapped(range, at), contact);
        contact_swap(contact, at);
    } else {
        clip_to_face(half_a, half_b, at, range, contact);
    }
}
