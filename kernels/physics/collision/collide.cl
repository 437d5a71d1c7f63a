// Collides any two convex pieces by dispatching on their kinds, and shape casts one against the other.
#pragma once

#include "kernels/physics/collision/collide_2d.cl"
#include "kernels/physics/collision/collide_boxes.cl"
#include "kernels/physics/collision/collide_cylinder.cl"

// `at` places b in a's frame. `axis` is 0, or that of an earlier contact of the same two. With one, a gap that is
// beyond the range may be well short of the true one.
OUTLINE void collide_again(const Convex *a, const Convex *b, Frame at, Range range, uint axis, Contact *contact) {
    bool swapped = !is_cylinder(b) && (is_cylinder(a) || (a->kind == SHAPE_ROUND && b->kind != SHAPE_ROUND));
    const Convex *first = swapped ? b : a, *second = swapped ? a : b;
    Frame placed = swapped ? frame_inverse(at) : at;
    range = swapped ? range_swapped(range, at) : range;
#if DIMENSIONS == 2
    (void)axis;
    collide_2d(first, second, placed, range, contact);
#else
    if (is_cylinder(second)) {
        collide_cylinder(first, second, placed, range, contact);
    } else if (lists_vertices(first) || lists_vertices(second)) {
        collide_polytope(first, second, placed, range, axis, contact);
    } else if (first->kind == SHAPE_ROUND) {
        collide_rounds(first, second, placed, range, contact);
    } else if (second->kind == SHAPE_ROUND) {
        collide_box_round(first, second, placed, range, contact);
    } else {
        collide_boxes(first, second, placed, range, contact);
    }
#endif
    if (swapped) {
        contact_swap(contact, at);
    }
}

INLINE void collide(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    collide_again(a, b, at, range, 0, contact);
}

#define MAX_ADVANCES 16

// Conservative advancement: moves b along `motion` until it is `distance` from a, and leaves the contact there. Each
// step stops at the separating plane, so it cannot overshoot. Returns the fraction of the motion used, or more than 1
// if b never gets deeper than the tolerance, or is already leaving.
INLINE float shape_cast(const Convex *a, const Convex *b, Frame at, float3 motion, float distance, float tolerance,
                        Contact *contact) {
    float time = 0;
    float3 last_normal = 0;
    // A ray can never be inside a triangle or a segment.
    bool is_thin = a->kind == SHAPE_MESH && max_of(b->half_size) + b->radius + distance <= tolerance;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        Range range = {0, distance + tolerance};
        collide(a, b, frame(at.position + motion * time, at.rotation), range, contact);
        if (is_thin && i > 0 && (contact->gap <= tolerance || dot(contact->normal, last_normal) < -0.5f)) {
            // The ray has hit, and rounding decides on which side, so the normal is set against the motion.
            contact->normal *= -sign_of(dot(motion, contact->normal));
            break;
        }
        last_normal = contact->normal;
        float room = contact->gap - distance, closing = -dot(motion, contact->normal);
        if (closing * (1 - time) <= max(room + tolerance, 0.005f * tolerance)) {
            return 2;
        }
        time = max(time + room / closing, 0.0f);
        if (room <= tolerance) {
            break;
        }
    }
    return time;
}
