// Sphere casts against what the camera must stay out of: the solid shapes of static and kinematic bodies.
//
// These run on the snapshot, and not as physics queries. A query's result would be a tick old: the mouse would have
// moved the ray since, and the poses would not be the interpolated ones on screen.
#pragma once

#include "base/key_map.h"
#include "camera/triangle_bvh.h"

// Starts zeroed.
typedef struct Obstacles {
    ARRAY(struct Obstacle) near;
    ARRAY(struct CachedBvh) bvhs; // for each hull and mesh met lately
    KeyMap bvhs_by_key;
    uint32_t gather_count;
} Obstacles;

void obstacles_free(Obstacles *obstacles);

// Collects the shapes within `radius` of a point, for the two calls below. The snapshots must last until those calls.
bool obstacles_gather(Obstacles *obstacles, const InterpolatedSnapshot *interpolated, vec3s center, float radius);
// How far the sphere travels. A shape that it overlaps at its origin stops it only if it would go deeper, and a
// primitive that contains the origin is ignored.
float obstacles_cast(const Obstacles *obstacles, SphereCast cast);
// The distance to the nearest obstacle, up to `max_distance`.
float obstacles_distance(const Obstacles *obstacles, vec3s point, float max_distance);
