// BVH traversal for a swept AABB. It visits near children first, so that a hit culls everything behind it.
#pragma once

#include "kernels/physics/collision/bvh_traverse.cl"

typedef struct BvhCast {
    float3 leading, trailing; // the corners of the AABB that come first and last
    float3 inverse;           // of the translation
    uint top;
    uint stack[BVH_STACK];
    float entries[BVH_STACK]; // the fraction of the translation at which each is reached
} BvhCast;

INLINE void bvh_cast_begin(BvhCast *walk, Aabb b, float3 translation) {
    // An infinite inverse would give NaN for a slab plane that the AABB lies in.
    walk->inverse = 1.0f / (fabs(translation) > 1e-20f ? translation : 1e-20f);
    walk->leading = walk->inverse > 0 ? b.high : b.low;
    walk->trailing = walk->inverse > 0 ? b.low : b.high;
    walk->stack[0] = TREE_MOVING, walk->stack[1] = TREE_STATIC;
    walk->entries[0] = walk->entries[1] = 0;
    walk->top = 2;
}

// Slab test. The planes are chosen by direction, not by sorting the two times, so that an empty AABB is never hit.
INLINE void clip_to_slabs(const global BvhNode *node, int axis, float leading, float trailing, float inverse,
                          float8 *enter, float8 *leave) {
    float8 low = NODE_ROW(node->low[axis]), high = NODE_ROW(node->high[axis]);
    *enter = fmax(*enter, ((inverse > 0 ? low : high) - leading) * inverse);
    *leave = fmin(*leave, ((inverse > 0 ? high : low) - trailing) * inverse);
}

INLINE void push_children(BvhCast *walk, const global BvhNode *node, float limit) {
    float8 enter = 0, leave = limit;
    clip_to_slabs(node, 0, walk->leading.x, walk->trailing.x, walk->inverse.x, &enter, &leave);
    clip_to_slabs(node, 1, walk->leading.y, walk->trailing.y, walk->inverse.y, &enter, &leave);
#if DIMENSIONS == 3
    clip_to_slabs(node, 2, walk->leading.z, walk->trailing.z, walk->inverse.z, &enter, &leave);
#endif
    float entries[8];
    vstore8(enter, 0, entries);
    uint first = walk->top;
    for (uint hits = eight_bits(enter <= leave); hits; hits &= hits - 1) {
        uint child = lowest_bit(hits), place = walk->top++;
        for (; place > first && walk->entries[place - 1] < entries[child]; place--) {
            walk->stack[place] = walk->stack[place - 1];
            walk->entries[place] = walk->entries[place - 1];
        }
        walk->stack[place] = node->children[child];
        walk->entries[place] = entries[child];
    }
}

// Returns the next proxy that is reached by the fraction `limit`, or 0 at the end. Sets the fraction at its entry.
INLINE uint bvh_cast_next(BvhCast *walk, const global BvhNode *nodes, float limit, float *entry) {
    while (walk->top > 0) {
        uint item = walk->stack[--walk->top];
        *entry = walk->entries[walk->top];
        if (*entry > limit) {
            continue;
        }
        if (item & BVH_LEAF) {
            return item & ~BVH_LEAF;
        }
        push_children(walk, nodes + item, limit);
    }
    return 0;
}
