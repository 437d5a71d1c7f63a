// What the colliders that take a pair in each SIMD lane have in common. These mirror Frame, Convex, Range and Contact.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/shape/convex.cl"

typedef struct LaneFrame {
    Linear position;
    Quat rotation;
} LaneFrame;

INLINE LaneFrame lane_frame_mul(LaneFrame parent, LaneFrame child) {
    return (LaneFrame){linear_add(parent.position, rotated(parent.rotation, child.position), 1.0f),
                       combined(parent.rotation, child.rotation)};
}

INLINE LaneFrame lane_frame_inv_mul(LaneFrame base, LaneFrame other) {
    Quat inverse = quat_inverse(base.rotation);
    return (LaneFrame){rotated(inverse, linear_sub(other.position, base.position)), combined(inverse, other.rotation)};
}

typedef struct LaneConvex {
    Linear half_size;
    Real radius;
    Index kind, first_row;
} LaneConvex;

typedef struct LaneRange {
    Linear motion;
    Real margin;
} LaneRange;

INLINE Real lane_range_along(LaneRange range, Linear normal) {
    return range.margin + lane_max(-linear_dot(range.motion, normal), 0.0f);
}

typedef struct LaneContact {
    Linear points[SOLVED_POINTS];
    Real separations[SOLVED_POINTS];
    Index count;
} LaneContact;

// The count may pass SOLVED_POINTS, but no more are kept.
INLINE void lane_contact_add(LaneContact *contact, Mask adds, Linear point, Real separation) {
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        Mask is_here = adds & (contact->count == i);
        contact->points[i] = linear_pick(is_here, point, contact->points[i]);
        contact->separations[i] = is_here ? separation : contact->separations[i];
    }
    contact->count = adds ? contact->count + 1 : contact->count;
}
