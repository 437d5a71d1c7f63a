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

// A bit for each child that overlaps.
INLINE uint children_overlapping(const global BvhNode *node, Aabb b) {
    // A larger AABB would overlap the empty children, which lead nowhere. A NaN stays, and overlaps nothing.
    float high_x = b.high.x > 0.1f * HUGE_LENGTH ? 0.1f * HUGE_LENGTH : b.high.x;
    int8 overlaps = (NODE_ROW(node->low[0]) <= high_x) & (NODE_ROW(node->high[0]) >= b.low.x) &
                    (NODE_ROW(node->low[1]) <= b.high.y) & (NODE_ROW(node->high[1]) >= b.low.y);
#if DIMENSIONS == 3
    overlaps &= (NODE_ROW(node->low[2]) <= b.high.z) & (NODE_ROW(node->high[2]) >= b.low.z);
#endif
    return eight_bits(overlaps);
}

// Returns the next proxy, or 0 at the end.
INLINE uint bvh_next(BvhQuery *walk, const global BvhNode *nodes) {
    Aabb bounds = walk->bounds;
    uint top = walk->top;
    while (top > 0) {
        uint entry = walk->stack[--top];
        if (entry & BVH_LEAF) {
            walk->top = top;
            return entry & ~BVH_LEAF;
        }
        const global BvhNode *node = nodes + entry;
        for (uint hits = children_overlapping(node, bounds); hits; hits &= hits - 1) {
            walk->stack[top++] = node->children[lowest_bit(hits)];
        }
    }
    walk->top = 0;
    return 0;
}
