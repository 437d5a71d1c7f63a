// Which shapes and bodies collide.
#pragma once

#include "kernels/physics/shape/bounds.cl"

INLINE bool limbs_filtered(const global Shape *a, const global Shape *b) {
    return a->flags & b->flags & SHAPE_LIMB && LIMB_OWNER(a->flags) == LIMB_OWNER(b->flags) &&
           (a->limb_pass_mask >> LIMB_NUMBER(b->flags) | b->limb_pass_mask >> LIMB_NUMBER(a->flags)) & 1;
}

INLINE bool character_ignores(const global Shape *a, const global Shape *b) {
    return a->flags & SHAPE_KINEMATIC_PROXY && a->limb_pass_mask & b->layers;
}

// A sensor detects anything that can move, except another sensor. Of two solid shapes, one must be dynamic.
INLINE bool should_collide(const global Shape *a, const global Shape *b, const global Mass *masses) {
    bool either_dynamic = masses[a->body].inverse_mass + masses[b->body].inverse_mass > 0;
    bool kinds_collide = (a->flags | b->flags) & SHAPE_SENSOR ? (a->flags ^ b->flags) & SHAPE_SENSOR : either_dynamic;
    return a->body != b->body && kinds_collide && layers_collide(a, b) && !limbs_filtered(a, b) &&
           !character_ignores(a, b) && !character_ignores(b, a);
}

// The pairs of bodies that must not collide: sorted keys of two bodies, with the higher in the top half.
typedef struct PairFilter {
    const global ulong *keys;
    uint count;
} PairFilter;

INLINE bool bodies_filtered(PairFilter filter, uint a, uint b) {
    ulong key = upsample(max(a, b), min(a, b));
    uint low = 0;
    for (uint high = filter.count; low < high;) {
        uint middle = (low + high) / 2;
        low = filter.keys[middle] < key ? middle + 1 : low;
        high = filter.keys[middle] < key ? high : middle;
    }
    return low < filter.count && filter.keys[low] == key;
}

// Whether two shapes would have a contact if they met.
INLINE bool can_touch(PairFilter filter, const global Shape *a, const global Shape *b, const global Mass *masses) {
    return !((a->flags | b->flags) & SHAPE_SENSOR) && should_collide(a, b, masses) &&
           !bodies_filtered(filter, a->body, b->body);
}
