// The private state of a ShapeStore.
#pragma once

#include "physics/shape/geometry_cache.h"
#include "physics/shape/shape_store.h"

struct ShapeStore {
    Device *device;
    uint32_t dimensions;
    Buffer rows;
    GeometryCache cache;
    uint32_t borrowed_count;  // the first so many in the cache belong to another store, which also has the device rows
    ARRAY(Shape) parts;       // what the last ShapeData points to
    ARRAY(Geometry *) copies; // the head of each body's list of scaled copies; body 0's is the free list
};

// The geometry that holds a shape's rows. NULL for a box or a round shape.
const Geometry *shape_store_geometry(const ShapeStore *store, const Shape *shape);
void shape_store_upload(ShapeStore *store, const Geometry *geometry);
// Multiplies the mass and inertia by `density`.
ShapeData shape_data_of(MassProperties own, float density, const Shape *parts, uint32_t count);
// Moves a part from the body's frame to the centre-of-mass frame, and grows the centre's reach to hold it.
void part_recentre(const ShapeStore *store, Shape *part, Pose *centre);
