// BVH overlap query: finds the proxies that overlap an AABB. Their order depends on the tree, so no result may.
#pragma once

#include "kernels/physics/shape/bounds.cl"

// Seven pending siblings at each of nine levels, and room to push eight.
#define BVH_STACK 72

typedef struct BvhQuery {
    Aabb bounds;
    uint top;
    uint stack[BVH_STACK];
} BvhQuery;

INLINE void bvh_begin(BvhQuery *walk, Aabb b, bool moving_too) {
    walk->bounds = b;
    walk->stack[0] = TREE_STATIC;
    walk->stack[1] = TREE_MOVING;
    walk->top = moving_too ? 2 : 1;
}

#define NODE_ROW(row) (*(const global float8 *)(row))

// Returns the next proxy, or 0 at the end.
INLINE uint bvh_next(BvhQuery *walk, const global BvhNode *nodes) {
    float3 low = walk->bounds.low, high = walk->bounds.high;
    uint top = walk->top;
    while (top > 0) {
        uint entry = walk->stack[--top];
        if (entry & BVH_LEAF) {
            walk->top = top;
            return entry & ~BVH_LEAF;
        }
        const global BvhNode *node = nodes + entry;
        int8 overlaps = (NODE_ROW(node->low[0]) <= high.x) & (NODE_ROW(node->high[0]) >= low.x) &
                        (NODE_ROW(node->low[1]) <= high.y) & (NODE_ROW(node->high[1]) >= low.y);
#if DIMENSIONS == 3
        overlaps &= (NODE_ROW(node->low[2]) <= high.z) & (NODE_ROW(node->high[2]) >= low.z);
#endif
        for (uint hits = eight_bits(overlaps); hits; hits &= hits - 1) {
            walk->stack[top++] = node->children[lowest_bit(hits)];
        }
    }
    walk->top = 0;
    return 0;
}
