// A list of geometry in the order of its device rows, with a hash table for finding it by its hash.
#pragma once

#include "base/memory.h"
#include "physics/shape/geometry.h"

// Starts zeroed. It does not own the geometry.
typedef struct GeometryCache {
    ARRAY(Geometry *) list;
    uint32_t *slots; // indices in the list plus 1, or 0 for an empty slot
    uint32_t slot_count;
    uint64_t row_count;
    bool has_meshes;
} GeometryCache;

Geometry *geometry_cache_find(const GeometryCache *cache, uint64_t hash);
// The geometry has its hash, or is a scaled copy, which is left out of the hash table. Its rows go after all the
// others.
bool geometry_cache_add(GeometryCache *cache, Geometry *geometry);
void geometry_cache_free(GeometryCache *cache);
