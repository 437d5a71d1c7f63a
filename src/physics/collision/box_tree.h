// A host-side BVH of AABBs, which come and go at a cost that does not grow with their number.
#pragma once

#include "base/memory.h"
#include "base/vector.h"

typedef struct Aabb {
    vec3s low, high;
} Aabb;

static inline bool aabb_overlap(const Aabb *a, const Aabb *b) {
    // One branch is mispredicted less often than six.
    float gap = -FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        float before = a->low.raw[axis] - b->high.raw[axis], after = b->low.raw[axis] - a->high.raw[axis];
        gap = MAX(gap, MAX(before, after));
    }
    return gap <= 0;
}

typedef struct BoxNode {
    Aabb bounds;
    uint32_t item;   // 0 once it is removed
    uint64_t digest; // the caller's
} BoxNode;

enum { MAX_BOX_RUNS = 32 };

// Bentley and Saxe's logarithmic method: the nodes are in runs, each under half as long as the one before. A run is an
// implicit binary tree, in which the middle node of a range is the parent of the ranges on each side. A short range is
// a leaf. Starts zeroed.
typedef struct BoxTree {
    ARRAY(BoxNode) nodes;
    ARRAY(Aabb) subtrees;                         // what encloses each range that is not a leaf
    ARRAY(uint32_t) places;                       // by item: its node's index plus 1, or 0 for none
    uint32_t run_count, starts[MAX_BOX_RUNS + 1]; // after the last run's start comes its end
} BoxTree;

// Makes room for `count` more items, all below `item_end`.
bool box_tree_reserve(BoxTree *tree, uint32_t count, uint32_t item_end);
// Queries find the item only after the next box_tree_settle.
void box_tree_add(BoxTree *tree, uint32_t item, Aabb bounds, uint64_t digest);
void box_tree_settle(BoxTree *tree);
// NULL if the item is not in the tree.
const BoxNode *box_tree_find(const BoxTree *tree, uint32_t item);
void box_tree_remove(BoxTree *tree, uint32_t item);
// Leaves it empty.
void box_tree_free(BoxTree *tree);

typedef struct NodeRange {
    uint32_t first, end;
} NodeRange;

typedef struct BoxQuery {
    const BoxTree *tree;
    Aabb region;
    uint32_t depth;
    NodeRange leaf; // what is left of the nodes that are being tested
    NodeRange stack[2 * MAX_BOX_RUNS + 1];
} BoxQuery;

void box_query_begin(BoxQuery *query, const BoxTree *tree, Aabb region);
// The next item whose AABB overlaps the region, or 0 at the end.
uint32_t box_query_next(BoxQuery *query);
