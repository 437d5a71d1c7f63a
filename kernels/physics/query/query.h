// The queries that the host sends, and their results.
#pragma once

#include "kernels/physics/types.h"

enum { QUERY_OVERLAP = 1 };

typedef struct Query {
    Shape probe; // relative to the origin, in world axes; a ray is a sphere of no radius
    float origin[3];
    uint32_t flags;
    float translation[3];
    uint32_t ignored_body;
    uint32_t layers;
    uint32_t ignored_flags; // of shapes
    uint32_t ignored_kinematic_proxy;
    uint32_t padding;
} Query;

// One for each query. An overlap's stays zeroed.
typedef struct QueryHit {
    float point[3];
    float fraction;
    float normal[3];
    uint32_t body; // 0 for no hit
    uint32_t piece;
    uint32_t started_inside;
} QueryHit;

// A body with several pieces may be listed more than once.
typedef struct QueryOverlap {
    uint32_t query, body;
} QueryOverlap;

typedef struct WatchedBody {
    Pose pose;
    Motion motion;
    uint32_t activity;
} WatchedBody;
