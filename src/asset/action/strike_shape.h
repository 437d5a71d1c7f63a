// The shape with which a weapon or a bone strikes: a few boxes along its length. Unlike one convex hull, they leave out
// the empty space beside an axe's handle or a sword's blade, and they can be scaled and stretched with their bone.
#pragma once

#include "asset/model/model.h"

enum { MAX_STRIKE_BOXES = 4 };

typedef struct StrikeShape {
    uint32_t count;
    Affine boxes[MAX_STRIKE_BOXES]; // each maps the cube from -1 to 1 onto a box, with y along the shape's length
} StrikeShape;

// Chooses the part of a model to enclose.
typedef bool StrikeFilter(const Model *model, uint32_t mesh, uint32_t vertex, const void *user);

// Encloses the triangles whose vertices all pass the filter, or all of them if it is NULL, in the pose and the space of
// `worlds`. With no such triangle the count is 0. It fails only when out of memory.
bool strike_shape_fit(const Model *model, const Affine *worlds, StrikeFilter *filter, const void *user,
                      StrikeShape *shape);
