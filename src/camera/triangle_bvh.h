// A BVH of AABBs over a surface's triangles, for the camera's sphere casts.
#pragma once

#include "world/interpolation.h"

// It holds no pointer into the surface, so it is valid for any copy of it.
typedef struct TriangleBvh {
    uint32_t triangle_count;
    uint32_t leaf_count; // a power of two
    uint32_t *order;     // the triangles, leaf by leaf
    Bounds *nodes;       // 1 is the root, and the children of n are 2n and 2n + 1
} TriangleBvh;

// A sphere that moves `length` metres from `origin` along a unit direction.
typedef struct SphereCast {
    vec3s origin, direction;
    float length, radius;
} SphereCast;

// A visitor may shorten the cast or shrink its radius, which prunes the rest of the query.
typedef void TriangleVisitor(const vec3s corners[3], SphereCast *cast);

bool triangle_bvh_build(TriangleBvh *bvh, const Surface *surface);
void triangle_bvh_free(TriangleBvh *bvh);
// Visits every triangle that the cast may touch.
void triangle_bvh_query(const TriangleBvh *bvh, const Surface *surface, SphereCast *cast, TriangleVisitor *visit);
