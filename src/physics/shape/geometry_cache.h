// A list of geometry in the order added, with a hash table for finding it by its hash.
#pragma once

#include "base/memory.h"
#include "physics/shape/geometry.h"

// Saved as a byte.
typedef enum GeometryState {
    GEOMETRY_NEW,  // nothing has used it yet
    GEOMETRY_USED, // or is using it
    GEOMETRY_KEPT, // the program wants it, whether or not it is used
    GEOMETRY_SETUP // made before the first tick or restore, whether or not it is used
} GeometryState;

// What decides whether a geometry is evicted. It is apart from the geometry, which two stores share during a restore.
typedef struct GeometryUse {
    uint32_t users; // bodies and hitboxes, which a restore makes again
    uint32_t holds; // checkpoints and the scene's script, which outlive a restore
    uint64_t last_used;
    GeometryState state;
} GeometryUse;

// Starts zeroed. It does not own the geometry.
typedef struct GeometryCache {
    ARRAY(Geometry *) list;
    ARRAY(GeometryUse) uses; // for each in the list; its own count is unused
    uint32_t *slots;         // indices in the list plus 1, or 0 for an empty slot
    uint32_t slot_count;
    bool has_meshes;
} GeometryCache;

Geometry *geometry_cache_find(const GeometryCache *cache, uint64_t hash);
GeometryUse *geometry_cache_use(const GeometryCache *cache, uint64_t hash);
// The geometry has its hash, or is a scaled copy, which is left out of the hash table. Its use starts zeroed.
bool geometry_cache_add(GeometryCache *cache, Geometry *geometry);
// Call it after taking items out of the list.
void geometry_cache_reindex(GeometryCache *cache);
void geometry_cache_free(GeometryCache *cache);
