// Collides a box or a hull with triangles of smooth ground, one in each SIMD lane. Seen along a triangle's normal, the
// two can be nearest only at a vertex of the shape, where an edge of the shape crosses a convex edge of the mesh, or at
// a vertex of the mesh on such an edge. So those points are listed, with no SAT and no clipping. Each gets the nearest
// normal that the mesh has there, which leaves no internal edges to correct.
#pragma once

#include "kernels/physics/collision/contact_clusters.cl"
#include "kernels/physics/collision/seams.cl"
#include "kernels/physics/collision/triangle_cull.cl"

#if DIMENSIONS == 3

// A point on an edge belongs to the triangle whose normal is nearer to its own. This is half, with room for rounding.
#define OWNED_FOLD 0.55f
#define MAX_SURFACE_POINTS 24

// Points on their way to the clusters, in the shape's frame. They are kept in order, since the deepest should go first.
typedef struct SurfacePoints {
    Clusters *clusters;
    StaticPair shape; // as merge_clusters takes it
    uint body;        // the mesh's
    Indices proxies;
    float3 motion;
    bool any_shifted; // a point will be met later in the tick
    uint count;
    float4 points[MAX_SURFACE_POINTS];
    float3 normals[MAX_SURFACE_POINTS];
    uint lanes[MAX_SURFACE_POINTS];
} SurfacePoints;

// In the shape's frame. Edge i runs from corner i to the next.
typedef struct SmoothTriangles {
    Vec corners[3], along[3], outward[3];
    Vec up;        // the normal on the shape's side
    Real drops[3]; // the angle by which the neighbour falls away at each edge
    Real lengths[3], offsets[3], height;
    Mask is_taken, is_convex[3];
} SmoothTriangles;

// The shape, as it meets the ground in this tick.
typedef struct GroundedShape {
    Polytope polytope;
    Range range;
    float3 up; // against gravity
    float core_radius;
    float max_error; // in a separation, for leaving out the triangles that it has yet to move over
} GroundedShape;

// Finds the side of each triangle that the shape is on. Returns the lanes for which that is plain.
INLINE Mask find_side(const Triangles *triangles, const Convex *convex, const GroundedShape *shape, Real *side) {
    const Vec *corners = triangles->corners;
    Real along, against, height = vec_dot(corners[0], triangles->normal), widest = -HUGE_LENGTH, facing = 0;
    lane_supports(convex, triangles->normal, &along, &against);
    for (uint face = 0; face < shape->polytope.face_count; face++) {
        float4 plane = plane_of(&shape->polytope, face);
        Vec axis = splat(plane.xyz);
        Real gap = lane_min(vec_dot(corners[0], axis), lane_min(vec_dot(corners[1], axis), vec_dot(corners[2], axis))) -
                   PLANE_OFFSET(plane);
        facing = gap > widest ? -vec_dot(axis, triangles->normal) : facing, widest = lane_max(gap, widest);
    }
    // A plane that is extended from one end of a long shape may pass on either side of its centre.
    Real plane_gap = height < 0 ? -height - against : height - along, deep = -0.5f * shape->core_radius;
    Mask is_clear = plane_gap > deep;
    *side = (is_clear ? -height : facing) < 0 ? (Real)-1 : (Real)1;
    facing *= *side;
    return is_clear ? (facing > -0.3f) | (widest < plane_gap) : (facing > 0.45f) & (widest > deep);
}

// Takes the triangles that are floors amid a smooth surface, unless the shape moves far enough over them to meet
// another slope. Those are left to a swept collision.
INLINE void take_smooth_triangles(SmoothTriangles *smooth, const Triangles *triangles, const Convex *convex,
                                  const GroundedShape *shape, Mask is_wanted) {
    Real side, most_fold = 0, longest = 0;
    is_wanted &= find_side(triangles, convex, shape, &side);
    smooth->up = vec_scale(triangles->normal, side), smooth->height = vec_dot(triangles->corners[0], smooth->up);
    UNROLL for (int i = 0; i < 3; i++) {
        Vec corner = smooth->corners[i] = triangles->corners[i],
            span = vec_sub(triangles->corners[(i + 1) % 3], corner);
        smooth->lengths[i] = vec_length(span), smooth->along[i] = vec_scale(span, 1 / smooth->lengths[i]);
        smooth->outward[i] = vec_cross(smooth->along[i], triangles->normal);
        smooth->offsets[i] = vec_dot(corner, smooth->outward[i]), smooth->drops[i] = -side * triangles->folds[i];
        most_fold = lane_max(most_fold, fabs(triangles->folds[i])), longest = lane_max(longest, smooth->lengths[i]);
    }
    Real slide = vec_length(vec_cross(splat(shape->range.motion), smooth->up));
    smooth->is_taken = is_wanted & (most_fold < SMOOTH_FOLD) & (vec_dot(smooth->up, splat(shape->up)) > FLOOR_RISE) &
                       (most_fold * slide * lane_max(slide / longest, 1.0f) < shape->max_error);
    UNROLL for (int i = 0; i < 3; i++) {
        smooth->is_convex[i] = smooth->is_taken & (smooth->drops[i] > TILT_TOLERANCE);
    }
}

OUTLINE void cluster_surface_points(SurfacePoints *list) {
    Clusters *clusters = list->clusters;
    Axes axes = axes_of(list->shape.at.rotation);
    float3 motion = axes_mul(axes, list->motion);
    for (uint i = 0; i < list->count; i++) {
        Cluster *added = clusters->list + clusters->count;
        float separation = SEPARATION(list->points[i]), closing = -dot(list->motion, list->normals[i]);
        bool is_shifted = separation > clusters->tolerance && separation < closing;
        list->any_shifted |= is_shifted;
        added->normal = axes_mul(axes, list->normals[i]);
        added->shift = is_shifted ? motion * (separation / closing) : 0.0f;
        added->proxy = list->proxies.lane[list->lanes[i]], added->body = list->body;
        added->count = 1, added->deepest = separation;
        added->points[0] = (float4)(list->shape.at.position + axes_mul(axes, list->points[i].xyz), separation);
        add_cluster(clusters, &list->shape);
    }
    list->count = 0;
}

typedef struct LanePoints {
    Vec point, normal;
    Real separation;
} LanePoints;

OUTLINE void list_surface_points(SurfacePoints *list, const LanePoints *found, uint bits) {
    for (; bits; bits &= bits - 1) {
        if (list->count == MAX_SURFACE_POINTS) {
            cluster_surface_points(list);
        }
        uint lane = lowest_bit(bits), i = list->count++;
        float separation = real_in_lane(found->separation, lane);
        for (; i > 0 && SEPARATION(list->points[i - 1]) > separation; i--) {
            list->points[i] = list->points[i - 1], list->normals[i] = list->normals[i - 1];
            list->lanes[i] = list->lanes[i - 1];
        }
        list->points[i] = (float4)(vec_in_lane(found->point, lane), separation);
        list->normals[i] = vec_in_lane(found->normal, lane), list->lanes[i] = lane;
    }
}

// `tilt` is added to the triangle's normal, and `height` is measured along that.
INLINE void add_tilted_points(SurfacePoints *list, const SmoothTriangles *smooth, Mask adds, Vec point, Real height,
                              Vec tilt) {
    Real cosine = 1 / sqrt(1 + vec_dot(tilt, tilt));
    LanePoints found = {point, vec_scale(vec_add(smooth->up, tilt), cosine), height * cosine};
    list_surface_points(list, &found, lane_bits(adds));
}

INLINE void add_shape_vertices(SurfacePoints *list, const SmoothTriangles *smooth, const Polytope *polytope,
                               Real furthest) {
    for (uint vertex = 0; vertex < polytope->vertex_count; vertex++) {
        Vec point = splat(vertex_of(polytope, vertex));
        Real height = vec_dot(point, smooth->up) - smooth->height;
        Mask is_over = smooth->is_taken & (height <= furthest);
        UNROLL for (int i = 0; i < 3; i++) {
            // The slack closes the wedge between the prisms of two triangles.
            is_over &= vec_dot(point, smooth->outward[i]) - smooth->offsets[i] <=
                       CLIP_TOLERANCE + OWNED_FOLD * lane_max(smooth->drops[i] * height, 0.0f);
        }
        if (any_lane(is_over)) {
            LanePoints found = {point, smooth->up, height};
            list_surface_points(list, &found, lane_bits(is_over));
        }
    }
}

INLINE void add_edge_crossings(SurfacePoints *list, const SmoothTriangles *smooth, const Polytope *polytope,
                               Real furthest, Mask any_convex) {
    for (uint edge = 0; edge < polytope->edge_count; edge++) {
        Segment segment = segment_of(polytope, edge_of(polytope, edge));
        Vec start = splat(segment.start), span = splat(segment.span);
        Real start_height = vec_dot(start, smooth->up) - smooth->height, rise = vec_dot(span, smooth->up);
        if (!any_lane(any_convex & (start_height + lane_min(rise, 0.0f) <= furthest))) {
            continue;
        }
        for (int i = 0; i < 3; i++) {
            Real out = vec_dot(start, smooth->outward[i]) - smooth->offsets[i],
                 rate = vec_dot(span, smooth->outward[i]);
            Mask crosses = smooth->is_convex[i] & (out * (out + rate) < 0);
            if (!any_lane(crosses)) {
                continue;
            }
            Real inverse = -1 / rate, height = start_height + rise * out * inverse, tilt = rise * inverse;
            Vec point = vec_add_scaled(start, span, out * inverse);
            Real along = vec_dot(vec_sub(point, smooth->corners[i]), smooth->along[i]);
            crosses &= (height <= furthest) & (along >= -CLIP_TOLERANCE) &
                       (along <= smooth->lengths[i] + CLIP_TOLERANCE) & (tilt <= OWNED_FOLD * smooth->drops[i]);
            if (any_lane(crosses)) {
                add_tilted_points(list, smooth, crosses, point, height,
                                  vec_scale(smooth->outward[i], lane_max(tilt, 0.0f)));
            }
        }
    }
}

// Casts a ray up from a corner of each triangle. Returns the lanes that hit the shape, how high, and the face's normal.
INLINE Mask cast_up(const Polytope *polytope, Vec from, Vec up, Real *enter, Vec *normal) {
    Real leave = HUGE_LENGTH;
    *enter = -HUGE_LENGTH, *normal = up;
    for (uint face = 0; face < polytope->face_count; face++) {
        float4 plane = plane_of(polytope, face);
        Real facing = -vec_dot(splat(plane.xyz), up);
        Real height = (vec_dot(splat(plane.xyz), from) - PLANE_OFFSET(plane)) /
                      (facing > 0 ? lane_max(facing, 1e-6f) : lane_min(facing, -1e-6f));
        Mask is_later = (facing > 0) & (height > *enter);
        *normal = vec_pick(is_later, splat(-plane.xyz), *normal), *enter = is_later ? height : *enter;
        leave = facing > 0 ? leave : lane_min(leave, height);
    }
    return *enter <= leave;
}

INLINE void add_mesh_vertices(SurfacePoints *list, const SmoothTriangles *smooth, const Polytope *polytope,
                              Real furthest) {
    for (int corner = 0; corner < 3; corner++) {
        int edges[2] = {corner, (corner + 2) % 3};
        Mask adds = smooth->is_convex[edges[0]] | smooth->is_convex[edges[1]];
        Real height;
        Vec normal;
        adds &= cast_up(polytope, smooth->corners[corner], smooth->up, &height, &normal);
        adds &= height <= furthest;
        if (!any_lane(adds)) {
            continue;
        }
        Vec tilt = vec_sub(vec_scale(normal, 1 / lane_max(vec_dot(normal, smooth->up), 1e-3f)), smooth->up);
        UNROLL for (int k = 0; k < 2; k++) {
            int i = edges[k];
            adds &= ~smooth->is_convex[i] | (vec_dot(tilt, smooth->outward[i]) <= OWNED_FOLD * smooth->drops[i]);
        }
        // At a corner, the mesh's normals lean along neither edge, and outwards no further than the neighbours' do.
        Vec away[2] = {smooth->along[edges[0]], vec_scale(smooth->along[edges[1]], -1.0f)};
        UNROLL for (int k = 0; k < 2; k++) {
            tilt = vec_add_scaled(tilt, away[k], -lane_max(vec_dot(tilt, away[k]), 0.0f));
        }
        Real excess = vec_dot(tilt, away[0]);
        UNROLL for (int k = 0; k < 2; k++) {
            int i = edges[k];
            excess = lane_max(excess, vec_dot(tilt, smooth->outward[i]) - lane_max(smooth->drops[i], 0.0f));
        }
        add_tilted_points(list, smooth, adds, vec_add_scaled(smooth->corners[corner], smooth->up, height), height,
                          vec_pick(excess > 10 * TILT_TOLERANCE, vec(0, 0, 0), tilt));
    }
}

// Adds the points of the triangles that it takes to the clusters, and returns those triangles' bits.
INLINE uint collide_smooth_triangles(SurfacePoints *list, const Triangles *triangles, const Convex *convex,
                                     const GroundedShape *shape, Mask is_wanted) {
    SmoothTriangles smooth;
    take_smooth_triangles(&smooth, triangles, convex, shape, is_wanted);
    if (!any_lane(smooth.is_taken)) {
        return 0;
    }
    Real furthest = shape->range.margin + lane_max(-vec_dot(splat(shape->range.motion), smooth.up), 0.0f);
    add_shape_vertices(list, &smooth, &shape->polytope, furthest);
    Mask any_convex = smooth.is_convex[0] | smooth.is_convex[1] | smooth.is_convex[2];
    if (any_lane(any_convex)) {
        add_edge_crossings(list, &smooth, &shape->polytope, furthest, any_convex);
        add_mesh_vertices(list, &smooth, &shape->polytope, furthest);
    }
    cluster_surface_points(list);
    return lane_bits(smooth.is_taken);
}

#endif
