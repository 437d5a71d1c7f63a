// Distances between convex shapes by brute force, in doubles, with no knowledge of their faces and edges.
#pragma once

#include <stdint.h>

enum { MAX_CONVEX_POINTS = 64 };

// The hull of some points, grown by a radius.
typedef struct ConvexPoints {
    uint32_t count;
    double radius;
    double points[MAX_CONVEX_POINTS][3];
} ConvexPoints;

// The separation of b from a along a direction.
double convex_gap_along(const ConvexPoints *a, const ConvexPoints *b, const double direction[3]);
// The distance between them, or minus the penetration depth.
double convex_gap(const ConvexPoints *a, const ConvexPoints *b, uint32_t dimensions);
