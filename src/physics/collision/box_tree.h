// Solid static boxes where they stand, and a tree for finding them by place.
#pragma once

#include "base/memory.h"
#include "base/vector.h"

typedef struct Span3 {
    vec3s low, high;
} Span3;

// In two dimensions it is given some depth.
typedef struct Block {
    uint32_t shape; // 0 for none
    uint32_t layers, collides_with;
    vec3s centre, half_size, axes[3];
    Span3 bounds; // with room for anything that touches it
} Block;

typedef ARRAY(Block) BlockList;

#define EMPTY_SPAN ((Span3){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}})

static inline Span3 spans_joined(Span3 a, Span3 b) {
    return (Span3){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

static inline bool spans_overlap(const Span3 *a, const Span3 *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y &&
           a->low.z <= b->high.z && b->low.z <= a->high.z;
}

typedef struct BlockNode {
    const Block *block;
    float key;
    Span3 subtree;
} BlockNode;

// The middle node of any run is the parent of the runs on each side. Starts zeroed.
typedef ARRAY(BlockNode) BlockTree;

// Takes those of the blocks that overlap the region.
bool block_tree_build(BlockTree *tree, const BlockList *blocks, Span3 region);

typedef struct BlockSearch {
    const BlockTree *tree;
    Span3 region;
    uint32_t depth, runs[40][2];
} BlockSearch;

void block_search_begin(BlockSearch *search, const BlockTree *tree, Span3 region);
// NULL at the end.
const Block *block_search_next(BlockSearch *search);
