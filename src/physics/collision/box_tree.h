// Solid static boxes in world space, and a host-side BVH of them.
#pragma once

#include "base/memory.h"
#include "base/vector.h"

typedef struct Aabb {
    vec3s low, high;
} Aabb;

// An oriented box. In 2D it is given a depth, so that the same code serves.
typedef struct StaticBox {
    uint32_t shape; // 0 for none
    uint32_t layers, collides_with, group;
    vec3s centre, half_size, axes[3];
    Aabb bounds; // grown, so that it overlaps the AABB of any box that touches this one
} StaticBox;

#define EMPTY_AABB ((Aabb){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}})

static inline Aabb aabb_union(Aabb a, Aabb b) {
    return (Aabb){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

static inline bool aabb_overlap(const Aabb *a, const Aabb *b) {
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y && b->low.y <= a->high.y &&
           a->low.z <= b->high.z && b->low.z <= a->high.z;
}

typedef struct BoxNode {
    const StaticBox *box;
    float key;
    Aabb subtree;
} BoxNode;

// An implicit binary tree: the middle node of a range is the parent of the ranges on each side. Starts zeroed.
typedef ARRAY(BoxNode) BoxTree;

// Builds the tree from the boxes that overlap the region.
bool box_tree_build(BoxTree *tree, const StaticBox *boxes, uint32_t count, Aabb region);

typedef struct NodeRange {
    uint32_t first, end;
} NodeRange;

typedef struct BoxQuery {
    const BoxTree *tree;
    Aabb region;
    uint32_t depth;
    NodeRange stack[40];
} BoxQuery;

void box_query_begin(BoxQuery *query, const BoxTree *tree, Aabb region);
// The next box whose AABB overlaps the region, or NULL at the end.
const StaticBox *box_query_next(BoxQuery *query);
