// A fast path for an upright capsule against a mesh triangle, the most common case. The general convex collision costs
// several times as much, and handles the cases in which this does not converge.
#pragma once

#include "kernels/character/controller/nearby.cl"

// Closer than this to an edge, rounding error decides the normal.
#define MIN_EDGE_DISTANCE 5e-4f

// In the character's local frame.
typedef struct LocalTriangle {
    float3 corners[3], normal;
} LocalTriangle;

// The direction and distance from a triangle to a point. A negative distance means that the fast path failed.
typedef struct ClosestPoint {
    float3 normal;
    float distance;
    bool is_on_face;
} ClosestPoint;

INLINE bool is_capsule_triangle(const LISTED Candidate *candidate, const Convex *probe) {
    return DIMENSIONS == 3 && candidate->mesh && probe->kind == SHAPE_ROUND;
}

INLINE LocalTriangle local_triangle(Nearby *nearby, const LISTED Candidate *candidate) {
    if (candidate->mesh != nearby->mesh) {
        const global Shape *shape = nearby->world.shapes + candidate->mesh;
        Frame own =
            frame_inv_mul(frame_mul(FRAME_OF(nearby->world.poses[shape->body]), FRAME_OF(*shape)), nearby->frame);
        nearby->mesh = candidate->mesh, nearby->mesh_body = shape->body;
        nearby->origin_in_mesh = own.position, nearby->mesh_axes = axes_of(inverse_rotation(own.rotation));
    }
    const global float4 *rows = nearby->world.geometry + candidate->first_row;
    LocalTriangle triangle;
    UNROLL for (int i = 0; i < 3; i++) {
        triangle.corners[i] = axes_mul(nearby->mesh_axes, rows[i].xyz - nearby->origin_in_mesh);
    }
    triangle.normal = axes_mul(nearby->mesh_axes, rows[TRIANGLE_FRONT_ROW].xyz);
    return triangle;
}

// The three edges are tested at once, one in each SIMD component.
INLINE ClosestPoint closest_to_point(const LocalTriangle *triangle, float3 point) {
    float3 a = point - triangle->corners[0], b = point - triangle->corners[1], c = point - triangle->corners[2],
           n = triangle->normal;
    float3 x = (float3)(a.x, b.x, c.x), y = (float3)(a.y, b.y, c.y), z = (float3)(a.z, b.z, c.z);
    float3 ex = x - x.yzx, ey = y - y.yzx, ez = z - z.yzx;
    if (min_of((ey * z - ez * y) * n.x + (ez * x - ex * z) * n.y + (ex * y - ey * x) * n.z) >= 0) {
        float height = dot(a, n);
        return (ClosestPoint){n * sign_of(height), fabs(height), true};
    }
    float3 t = (x * ex + y * ey + z * ez) / (ex * ex + ey * ey + ez * ez);
    t = t > 0 ? (t < 1 ? t : 1.0f) : 0.0f;
    x -= ex * t, y -= ey * t, z -= ez * t;
    float3 squares = x * x + y * y + z * z;
    float least = min_of(squares), distance = sqrt(least);
    float3 offset = squares.x == least   ? (float3)(x.x, y.x, z.x)
                    : squares.y == least ? (float3)(x.y, y.y, z.y)
                                         : (float3)(x.z, y.z, z.z);
    return (ClosestPoint){offset * (1 / distance), distance > MIN_EDGE_DISTANCE ? distance : -1, false};
}

// Iterates to the point on the capsule's axis that is closest to the triangle, and leaves it in `core`. A point is the
// closest when the normal is horizontal, or points towards the rest of the axis.
INLINE ClosestPoint closest_to_axis(const LocalTriangle *triangle, float3 centre, float half_length, float3 *core) {
    *core = centre - UP * half_length;
    for (int i = 0;; i++) {
        ClosestPoint closest = closest_to_point(triangle, *core);
        float best_y =
            clamp(core->y - closest.normal.y * closest.distance, centre.y - half_length, centre.y + half_length);
        if (half_length == 0 || (fabs(best_y - core->y) <= 1e-5f && closest.distance > MIN_EDGE_DISTANCE)) {
            return closest;
        }
        if (i == 2 || closest.distance <= MIN_EDGE_DISTANCE) {
            return (ClosestPoint){.distance = -1};
        }
        core->y = best_y;
    }
}
