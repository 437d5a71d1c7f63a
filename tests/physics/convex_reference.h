// Distances between convex shapes by brute force, in doubles, knowing nothing of their faces and edges.
#pragma once

#include <stdint.h>

enum { CLOUD_ROOM = 64 };

// The hull of some points, grown by a radius.
typedef struct Cloud {
    uint32_t count;
    double radius;
    double points[CLOUD_ROOM][3];
} Cloud;

// How far b lies beyond a along a direction.
double cloud_gap_along(const Cloud *a, const Cloud *b, const double direction[3]);
// The distance between them, or minus the shortest way apart.
double cloud_gap(const Cloud *a, const Cloud *b, uint32_t dimensions);
