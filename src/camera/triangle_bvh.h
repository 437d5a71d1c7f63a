// A tree of boxes over a surface's triangles, for finding the few that are near a line.
#pragma once

#include "world/interpolation.h"

// It holds no pointer into the surface, so it serves any copy of it.
typedef struct TriangleTree {
    uint32_t triangle_count;
    uint32_t leaf_count; // a power of two
    uint32_t *order;     // the triangles, leaf by leaf
    Bounds *nodes;       // 1 is the root, and the children of n are 2n and 2n + 1
} TriangleTree;

// A ball that moves from `origin` along a direction of length 1, for `length` metres.
typedef struct Sweep {
    vec3s origin, direction;
    float length, radius;
} Sweep;

// It may shorten the sweep or shrink its radius, which narrows the rest of the search.
typedef void TriangleVisitor(const vec3s corners[3], Sweep *sweep);

bool triangle_tree_build(TriangleTree *tree, const Surface *surface);
void triangle_tree_free(TriangleTree *tree);
// Visits every triangle that the sweep may touch.
void triangle_tree_search(const TriangleTree *tree, const Surface *surface, Sweep *sweep, TriangleVisitor *visit);
