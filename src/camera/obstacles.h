// What a camera must stay out of: the solid shapes of static and kinematic bodies, as they are drawn.
//
// This works on the snapshot, and not by a query in the tick. A query's answer would be a tick old, about a line that
// the mouse has since moved, and about poses that are not the blended ones on screen.
#pragma once

#include "camera/triangle_bvh.h"

typedef struct Obstacles Obstacles;

Obstacles *obstacles_create(void);
void obstacles_destroy(Obstacles *obstacles);

// Picks out the shapes within `reach` of a point, for the two calls below. The moment's snapshots must last till then.
bool obstacles_gather(Obstacles *obstacles, const InterpolatedSnapshot *interpolated, vec3s center, float reach);
// How far the ball gets. What it overlaps at its origin stops it only if it would go deeper, and a box, sphere or
// capsule that holds the origin itself does not count.
float obstacles_sweep(const Obstacles *obstacles, Sweep sweep);
// The distance to the nearest of them, or `most`.
float obstacles_gap(const Obstacles *obstacles, vec3s point, float most);
