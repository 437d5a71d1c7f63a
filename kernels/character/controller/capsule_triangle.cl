// An upright capsule against a triangle, which is most of what a character meets. The general collision costs several
// times as much, and is left the cases that this cannot prove.
#pragma once

#include "kernels/character/controller/nearby.cl"

// Nearer than this to an edge, rounding decides the direction.
#define LEAST_DISTANCE 5e-4f

// In the character's own frame.
typedef struct Facet {
    float3 corners[3], normal;
} Facet;

// The way from a triangle to a point. The distance is negative if it is not known.
typedef struct Nearest {
    float3 normal;
    float distance;
    bool is_on_face;
} Nearest;

INLINE bool is_facet(const Cached *cached, const Convex *probe) {
    return DIMENSIONS == 3 && cached->mesh && probe->kind == SHAPE_ROUND;
}

INLINE Facet facet_of(Nearby *nearby, const Cached *cached) {
    if (cached->mesh != nearby->mesh) {
        const global Shape *shape = nearby->collision_world.shapes + cached->mesh;
        Frame own = frame_inner(frame_outer(FRAME_OF(nearby->collision_world.poses[shape->body]), FRAME_OF(*shape)),
                                nearby->frame);
        nearby->mesh = cached->mesh, nearby->mesh_body = shape->body;
        nearby->origin_in_mesh = own.position, nearby->mesh_axes = axes_of(inverse_rotation(own.rotation));
    }
    const global float4 *rows = nearby->collision_world.geometry + cached->first_row;
    Facet facet;
    UNROLL for (int i = 0; i < 3; i++) {
        facet.corners[i] = axes_outer(nearby->mesh_axes, rows[i].xyz - nearby->origin_in_mesh);
    }
    facet.normal = axes_outer(nearby->mesh_axes, rows[3].xyz);
    return facet;
}

// The three edges are worked on side by side.
INLINE Nearest nearest_to_point(const Facet *facet, float3 point) {
    float3 a = point - facet->corners[0], b = point - facet->corners[1], c = point - facet->corners[2],
           n = facet->normal;
    float3 x = (float3)(a.x, b.x, c.x), y = (float3)(a.y, b.y, c.y), z = (float3)(a.z, b.z, c.z);
    float3 ex = x - x.yzx, ey = y - y.yzx, ez = z - z.yzx;
    if (smallest((ey * z - ez * y) * n.x + (ez * x - ex * z) * n.y + (ex * y - ey * x) * n.z) >= 0) {
        float height = dot(a, n);
        return (Nearest){n * sign_of(height), fabs(height), true};
    }
    float3 t = (x * ex + y * ey + z * ez) / (ex * ex + ey * ey + ez * ez);
    t = t > 0 ? (t < 1 ? t : 1.0f) : 0.0f;
    x -= ex * t, y -= ey * t, z -= ez * t;
    float3 squares = x * x + y * y + z * z;
    float least = smallest(squares), distance = sqrt(least);
    float3 way = squares.x == least   ? (float3)(x.x, y.x, z.x)
                 : squares.y == least ? (float3)(x.y, y.y, z.y)
                                      : (float3)(x.z, y.z, z.z);
    return (Nearest){way * (1 / distance), distance > LEAST_DISTANCE ? distance : -1, false};
}

// A point of the capsule's axis is its nearest if the way to it is level, or leans towards the rest of the axis.
// Leaves that point in `core`.
INLINE Nearest nearest_to_axis(const Facet *facet, float3 centre, float half_length, float3 *core) {
    *core = centre - UP * half_length;
    for (int i = 0;; i++) {
        Nearest nearest = nearest_to_point(facet, *core);
        float best_y =
            clamp(core->y - nearest.normal.y * nearest.distance, centre.y - half_length, centre.y + half_length);
        if (half_length == 0 || (fabs(best_y - core->y) <= 1e-5f && nearest.distance > LEAST_DISTANCE)) {
            return nearest;
        }
        if (i == 2 || nearest.distance <= LEAST_DISTANCE) {
            return (Nearest){.distance = -1};
        }
        core->y = best_y;
    }
}
