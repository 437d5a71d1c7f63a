// Lets a body ride over an edge that it would only just have caught. A resting body has sunk a fraction of a
// millimetre, so it meets such an edge at every seam that seams.cl has not been told of.
#pragma once

#include "kernels/physics/collision/internal_edges.cl"

// The least share of its motion with which a body must be closing on an edge. Less is only noise.
#define LEAST_CLOSING 2e-3f

INLINE uint face_count_of(const Convex *convex) {
#if DIMENSIONS == 2
    return convex->kind == SHAPE_ROUND ? 0 : convex->kind == SHAPE_BOX ? 4 : side_count(convex);
#else
    Polytope polytope;
    polytope_of(convex, &polytope);
    return convex->kind == SHAPE_ROUND ? 0 : polytope.face_count;
#endif
}

INLINE float3 face_normal_of(const Convex *convex, uint face, float *height) {
#if DIMENSIONS == 2
    Side side =
        convex->kind == SHAPE_BOX ? box_side(convex->half_size.xy, box_face_normal(face).xy) : side_at(convex, face);
    float4 plane = (float4)(side.normal, 0, dot(side.from, side.normal));
#else
    Polytope polytope;
    polytope_of(convex, &polytope);
    float4 plane = plane_of(&polytope, face);
#endif
    *height = plane.w;
    return plane.xyz;
}

// Whether b stays above a plane, but for the lip, through the rest of the tick.
INLINE bool clears(const Seam *seam, float3 motion, float3 normal, float height, float lip) {
    return convex_lowest(seam->b, seam->at, normal) + min(dot(motion, normal), 0.0f) > height - lip;
}

// The face that b skims, if the contact is not on it already; else NO_INDEX.
INLINE uint skimmed_face(const Seam *seam, float3 motion, float lip, const Contact *contact) {
    for (uint face = 0, count = face_count_of(seam->a); face < count; face++) {
        float height;
        float3 normal = face_normal_of(seam->a, face, &height);
        // It must be going along the face, or this would let it slip off a ledge that it is landing on.
        if (norm(normal - contact->normal) > LEAN_TOLERANCE &&
            fabs(dot(contact->points[0].xyz, normal) - height) < seam->margin &&
            fabs(dot(motion, normal)) < -dot(motion, contact->normal) && clears(seam, motion, normal, height, lip)) {
            return face;
        }
    }
    return NO_INDEX;
}

// `up` is against gravity, or 0. The contact has points.
OUTLINE void ride_over_lip(const Seam *seam, Range range, float3 up, float lip, Contact *contact) {
    float closing = -dot(range.motion, contact->normal), rise = dot(contact->normal, up);
    bool is_closing = closing > max(LEAST_CLOSING * norm(range.motion), 0.01f * lip);
    bool is_in_the_way = fabs(rise) < 0.1f || (is_closing && 2 * fabs(dot(range.motion, up)) < closing);
    uint face = is_closing ? skimmed_face(seam, range.motion, lip, contact) : NO_INDEX;
    if (face != NO_INDEX) {
        float gap = contact->gap;
        rest_on_face(seam, face, range, contact);
        contact->gap = gap;
    } else if (dot(up, up) > 0 && is_in_the_way && clears(seam, range.motion, up, convex_support(seam->a, up), lip)) {
        // A wall whose top is level with b's feet, such as the side of the next tile.
        contact->count = 0;
    }
}
