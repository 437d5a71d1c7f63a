// Finds the vertices and faces of a convex hull.
#pragma once

#include "keel/shape.h"

// The most that a hull can have, by Euler's formula.
enum { HULL_FACES = 2 * KEEL_HULL_VERTICES - 4, HULL_CORNERS = 3 * HULL_FACES };

// In two dimensions a face is a side, with two corners.
typedef struct HullFaces {
    uint32_t vertex_count, face_count;
    keel_vec3 vertices[KEEL_HULL_VERTICES];
    float normals[HULL_FACES][3];
    uint32_t starts[HULL_FACES + 1];
    uint32_t corners[HULL_CORNERS]; // anticlockwise from outside
    uint32_t full_count;            // the vertex count before simplification
} HullFaces;

// Fails if the points are coplanar, or collinear in 2D. Coplanar faces are merged.
bool hull_faces_find(const keel_vec3 *points, uint32_t count, uint32_t dimensions, HullFaces *hull);
// Whether hull_faces_find would refuse the points as too thin.
bool hull_points_are_flat(const keel_vec3 *points, uint32_t count, uint32_t dimensions);
