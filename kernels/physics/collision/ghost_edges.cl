// Removes ghost collisions with edges that a sliding body would only just catch. A resting body sinks a fraction of a
// millimetre, so it meets one at every join between static shapes that internal_edges.cl has no data for.
#pragma once

#include "kernels/physics/collision/internal_edges.cl"

// A body must approach an edge with at least this fraction of its motion. Less is noise.
#define MIN_APPROACH 2e-3f

INLINE uint face_count_of(const Convex *convex) {
#if DIMENSIONS == 2
    return convex->kind == SHAPE_ROUND ? 0 : side_count(convex);
#else
    Polytope polytope;
    polytope_of(convex, &polytope);
    return convex->kind == SHAPE_ROUND || is_cylinder(convex) ? 0 : polytope.face_count;
#endif
}

INLINE float4 face_plane(const Convex *convex, uint face) {
#if DIMENSIONS == 2
    Side side = side_of_face(convex, face);
    return (float4)(side.normal, 0, dot(side.from, side.normal));
#else
    Polytope polytope;
    polytope_of(convex, &polytope);
    return plane_of(&polytope, face);
#endif
}

// Whether b stays above a plane, within the tolerance, for the rest of the tick.
INLINE bool stays_above(const StaticPair *pair, float3 motion, float3 normal, float height, float tolerance) {
    return min_projection(pair->b, pair->at, normal) + min(dot(motion, normal), 0.0f) > height - tolerance;
}

// The face of a that b is grazing, unless the contact is already on it; else NO_INDEX.
INLINE uint grazed_face(const StaticPair *pair, float3 motion, float tolerance, const Contact *contact) {
    for (uint face = 0, count = face_count_of(pair->a); face < count; face++) {
        float4 plane = face_plane(pair->a, face);
        float3 normal = plane.xyz;
        float height = PLANE_OFFSET(plane);
        // b must be moving along the face, or this would let it slip off a ledge that it is landing on.
        if (norm(normal - contact->normal) > TILT_TOLERANCE &&
            fabs(dot(contact->points[0].xyz, normal) - height) < pair->margin &&
            fabs(dot(motion, normal)) < -dot(motion, contact->normal) &&
            stays_above(pair, motion, normal, height, tolerance)) {
            return face;
        }
    }
    return NO_INDEX;
}

// Moves a ghost edge's contact, which must have points, to the grazed face, or drops it. `up` opposes gravity or is 0.
OUTLINE void remove_ghost_collision(const StaticPair *pair, Range range, float3 up, float tolerance, Contact *contact) {
    float closing = -dot(range.motion, contact->normal), rise = dot(contact->normal, up);
    bool is_closing = closing > max(MIN_APPROACH * norm(range.motion), 0.01f * tolerance);
    bool is_in_the_way = fabs(rise) < 0.1f || (is_closing && 2 * fabs(dot(range.motion, up)) < closing);
    uint face = is_closing ? grazed_face(pair, range.motion, tolerance, contact) : NO_INDEX;
    if (face != NO_INDEX) {
        float gap = contact->gap;
        collide_with_face(pair, face, range, contact);
        contact->gap = gap;
    } else if (dot(up, up) > 0 && is_in_the_way &&
               stays_above(pair, range.motion, up, convex_support(pair->a, up), tolerance)) {
        // A wall whose top is level with b's feet, such as the side of the next tile.
        contact->count = 0;
    }
}
