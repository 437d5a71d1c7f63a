// The private state of a ShapeStore.
#pragma once

#include "base/range_pool.h"
#include "physics/shape/geometry_archive.h"
#include "physics/shape/geometry_cache.h"
#include "physics/shape/shape_store.h"

struct ShapeStore {
    Device *device;
    uint32_t dimensions;
    Buffer rows;
    RangePool row_pool;
    GeometryCache cache;
    ARRAY(Geometry *) placed; // those in the cache that have rows, in the order of their rows
    bool has_lent;            // another store has taken over all but the scaled copies
    uint32_t borrowed_count;  // the first so many in the cache belong to another store, which also has the device rows
    ARRAY(Shape) parts;       // what the last ShapeData points to
    ARRAY(Geometry *) copies; // the head of each body's list of scaled copies; body 0's is the free list

    GeometryArchive *archive;         // shared with the stores that this one replaces, and that replace it
    uint64_t clock;                   // counts uses
    size_t unswept_bytes, kept_bytes; // what may have become garbage since the last sweep, and what that sweep kept
    bool has_warned, is_past_setup;
};

// The geometry that holds a shape's rows. NULL for a box or a round shape.
const Geometry *shape_store_geometry(const ShapeStore *store, const Shape *shape);
// Finds a stored shape's geometry, and brings it back if it was evicted. NULL on failure.
const Geometry *shape_store_find(ShapeStore *store, const keel_shape *shape);
// Gives the geometry rows and adds it to the cache, without uploading it. On failure it is still the caller's.
bool shape_store_insert(ShapeStore *store, Geometry *geometry);
void shape_store_note_use(ShapeStore *store, GeometryUse *use);
// For each geometry in the cache, whether to keep it in memory, or in a save. The caller frees the list.
bool *shape_store_wanted(const ShapeStore *store, bool is_for_save);
void shape_store_upload(ShapeStore *store, const Geometry *geometry);
// For geometry from a save. A compound's parts must have their rows in the cache.
bool geometry_check(const Geometry *geometry, const GeometryCache *cache);
// Multiplies the mass and inertia by `density`.
ShapeData shape_data_of(MassProperties own, float density, const Shape *parts, uint32_t count);
// Moves a part from the body's frame to the centre-of-mass frame, and grows the centre's reach to hold it.
void part_recentre(const ShapeStore *store, Shape *part, Pose *centre);
