// Rejects the triangles that a convex shape cannot reach in this tick, a triangle in each SIMD lane. It tests the
// triangle's normal and the shape's face normals, but no edge pairs, so what it passes may still be apart.
#pragma once

#include "kernels/physics/shape/polytope_lanes.cl"

#if DIMENSIONS == 3

typedef struct Triangles {
    Vec corners[3], normal;
    Real folds[3];
} Triangles;

// The triangles that start at these rows, in the frame of a shape that is placed `at` in their mesh's.
INLINE Triangles triangles_seen_from(Frame at, const global float4 *geometry, Index first_row) {
    Axes axes = axes_of(at.rotation);
    Triangles triangles;
    UNROLL for (uint i = 0; i < 3; i++) {
        Planes row = gather_planes(geometry, first_row + i);
        triangles.corners[i] = along_axes(axes, vec_sub(row.normal, splat(at.position)));
        triangles.folds[i] = row.offset;
    }
    triangles.normal = along_axes(axes, gather_points(geometry, first_row + TRIANGLE_FRONT_ROW));
    return triangles;
}

// The support distances along a unit direction and against it.
INLINE void lane_supports(const Convex *convex, Vec direction, Real *along, Real *against) {
    if (convex->kind == SHAPE_HULL) {
        Real low = 0, high = 0;
        for (uint i = 0, count = listed_vertex_count(convex); i < count; i++) {
            Real height = vec_dot(direction, splat(listed_vertex(convex, i)));
            low = lane_min(low, height), high = lane_max(high, height);
        }
        *along = high, *against = -low;
        return;
    }
    float3 size = convex->half_size;
    Real across = is_cylinder(convex) ? size.x * sqrt(direction.x * direction.x + direction.z * direction.z)
                                      : size.x * fabs(direction.x) + size.z * fabs(direction.z);
    *along = *against = across + size.y * fabs(direction.y) + convex->radius;
}

typedef struct Cull {
    Real gap;    // no more than the distance to the shape
    Mask is_out; // of the shape's range
} Cull;

// The axis points from the shape to the triangles, and the shape reaches `support` along it.
INLINE void cull_along(Cull *cull, const Triangles *triangles, Vec axis, Real support, Range range) {
    const Vec *corners = triangles->corners;
    Real gap =
        lane_min(vec_dot(corners[0], axis), lane_min(vec_dot(corners[1], axis), vec_dot(corners[2], axis))) - support;
    cull->gap = lane_max(cull->gap, gap);
    cull->is_out |= gap > range.margin + lane_max(vec_dot(splat(range.motion), axis), 0.0f);
}

// A round shape or a cylinder has no faces to try, so this takes the way from its axis to each triangle's middle.
INLINE void cull_radially(Cull *cull, const Triangles *triangles, const Convex *convex, Range range) {
    Vec axis =
        vec_scale(vec_add(triangles->corners[0], vec_add(triangles->corners[1], triangles->corners[2])), 1.0f / 3);
    axis.y -= lane_max(lane_min(axis.y, convex->half_size.y), -convex->half_size.y);
    axis = vec_scale(axis, 1 / lane_max(vec_length(axis), 1e-9f));
    Real along, against;
    lane_supports(convex, axis, &along, &against);
    cull_along(cull, triangles, axis, along, range);
}

// The range's motion is the shape's, in its own frame. No lane's result depends on the others.
INLINE Cull cull_triangles(const Triangles *triangles, const Convex *convex, Range range) {
    Real along, against, height = vec_dot(triangles->corners[0], triangles->normal);
    lane_supports(convex, triangles->normal, &along, &against);
    Real closing = vec_dot(splat(range.motion), triangles->normal), gap = lane_max(height - along, -height - against);
    Cull by_plane = {gap, gap > range.margin + lane_max(height > 0 ? closing : -closing, 0.0f)}, cull = by_plane;
    if (!any_lane(!by_plane.is_out)) {
        return cull;
    }
    if (convex->kind == SHAPE_ROUND || is_cylinder(convex)) {
        cull_radially(&cull, triangles, convex, range);
    } else {
        Polytope polytope;
        polytope_of(convex, &polytope);
        for (uint face = 0; face < polytope.face_count; face++) {
            float4 plane = plane_of(&polytope, face);
            cull_along(&cull, triangles, splat(plane.xyz), PLANE_OFFSET(plane), range);
        }
    }
    cull.gap = by_plane.is_out ? by_plane.gap : cull.gap;
    return cull;
}

#endif
