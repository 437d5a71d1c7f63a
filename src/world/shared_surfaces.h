// The copies of hulls' and meshes' surfaces that snapshots draw. A restore may free the world's own while a snapshot is
// being drawn, and a rewind buffer holds hundreds of snapshots, so they all share one copy of each.
#pragma once

#include "base/hash_index.h"
#include "physics/shape/surface.h"

#include <stdint.h>

// One allocation, with its vertices and indices.
typedef struct SharedSurface {
    Surface surface;
    uint64_t key;
    _Atomic uint32_t users;
} SharedSurface;

typedef ARRAY(SharedSurface *) SurfaceList;

// Starts zeroed. It counts as a user of each copy.
typedef struct SharedSurfaces {
    SurfaceList list;
    HashIndex by_key;
    uint32_t kept_count; // by the last pruning
} SharedSurfaces;

// Adds the copy that has this key to `held`, making it from `source` if there is none. NULL on failure.
const Surface *shared_surfaces_hold(SharedSurfaces *all, SurfaceList *held, const Surface *source, uint64_t key);
// Frees the copies that nothing holds, once there may be many.
void shared_surfaces_prune(SharedSurfaces *all);
void shared_surfaces_free(SharedSurfaces *all);
// Leaves it empty.
void surface_list_release(SurfaceList *held);
