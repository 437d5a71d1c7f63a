// Finds the proxies that moving bounds pass through, near ones first, so that a hit rules out all that lies behind it.
#pragma once

#include "kernels/physics/collision/bvh_traverse.cl"

typedef struct SweepWalk {
    float3 leading, trailing; // the corners of the bounds that come first and last
    float3 inverse;           // of the translation
    uint top;
    uint stack[WALK_STACK];
    float entries[WALK_STACK]; // the fraction of the translation at which each is reached
} SweepWalk;

INLINE void sweep_walk_begin(SweepWalk *walk, Bounds b, float3 translation) {
    // An infinite inverse would make NaN on a plane that the bounds lie in.
    walk->inverse = 1.0f / (fabs(translation) > 1e-20f ? translation : 1e-20f);
    walk->leading = walk->inverse > 0 ? b.high : b.low;
    walk->trailing = walk->inverse > 0 ? b.low : b.high;
    walk->stack[0] = TREE_MOVING, walk->stack[1] = TREE_STATIC;
    walk->entries[0] = walk->entries[1] = 0;
    walk->top = 2;
}

// The planes are chosen by direction, not by sorting the two times, so that empty bounds stay empty.
INLINE void clip_to_slabs(const global TreeNode *node, int axis, float leading, float trailing, float inverse,
                          float8 *enter, float8 *leave) {
    float8 low = NODE_ROW(node->low[axis]), high = NODE_ROW(node->high[axis]);
    *enter = fmax(*enter, ((inverse > 0 ? low : high) - leading) * inverse);
    *leave = fmin(*leave, ((inverse > 0 ? high : low) - trailing) * inverse);
}

INLINE void push_children(SweepWalk *walk, const global TreeNode *node, float limit) {
    float8 enter = 0, leave = limit;
    clip_to_slabs(node, 0, walk->leading.x, walk->trailing.x, walk->inverse.x, &enter, &leave);
    clip_to_slabs(node, 1, walk->leading.y, walk->trailing.y, walk->inverse.y, &enter, &leave);
#if DIMENSIONS == 3
    clip_to_slabs(node, 2, walk->leading.z, walk->trailing.z, walk->inverse.z, &enter, &leave);
#endif
    float entries[8];
    vstore8(enter, 0, entries);
    int8 weighted = (enter <= leave) & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    int4 four = weighted.lo | weighted.hi;
    uint first = walk->top;
    for (uint hits = four.x | four.y | four.z | four.w; hits; hits &= hits - 1) {
        uint child = popcount(~hits & (hits - 1)), place = walk->top++;
        for (; place > first && walk->entries[place - 1] < entries[child]; place--) {
            walk->stack[place] = walk->stack[place - 1];
            walk->entries[place] = walk->entries[place - 1];
        }
        walk->stack[place] = node->children[child];
        walk->entries[place] = entries[child];
    }
}

// The next proxy that is reached by the fraction `limit`, and when it is, or 0 at the end.
INLINE uint sweep_walk_next(SweepWalk *walk, const global TreeNode *nodes, float limit, float *entry) {
    while (walk->top > 0) {
        uint item = walk->stack[--walk->top];
        *entry = walk->entries[walk->top];
        if (*entry > limit) {
            continue;
        }
        if (item & TREE_LEAF) {
            return item & ~TREE_LEAF;
        }
        push_children(walk, nodes + item, limit);
    }
    return 0;
}
