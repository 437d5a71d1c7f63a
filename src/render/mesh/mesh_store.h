// Shapes' meshes on the GPU: first the unit meshes, numbered by UnitMesh, then each hull and mesh drawn lately.
#pragma once

#include "base/key_map.h"
#include "gfx/gfx.h"
#include "render/mesh/mesh_builder.h"
#include "world/snapshot.h"

// The per-instance attributes of shaders/shape.vert.
typedef struct ShapeInstance {
    float position[3], radius;
    float rotation[4];
    float half_size[3]; // for a hull or a mesh, its scale
    GfxColor color;     // sRGB; the alpha is a seed that varies the pattern
} ShapeInstance;

typedef struct StoredMesh {
    GfxMesh gpu;
    uint32_t index_count, edge_count;
    Edge *outline;       // for the debug view
    uint32_t last_frame; // in which it was found
    uint64_t key;
    uint32_t held_frame; // in which it was last held
} StoredMesh;

// Starts zeroed.
typedef struct MeshStore {
    ARRAY(StoredMesh) meshes;
    KeyMap by_key; // from surface keys
    uint32_t frame;
} MeshStore;

bool mesh_store_init(MeshStore *store);
void mesh_store_free(MeshStore *store);
// Frees all but the unit meshes, and those that were held in the last frame.
void mesh_store_forget(MeshStore *store);
// Frees the hulls and meshes that have not been found for some frames, which renumbers the rest.
void mesh_store_begin_frame(MeshStore *store);

// Finds the index of a hull's or a triangle mesh's entry, and uploads it if its surface key is new.
bool mesh_store_find(MeshStore *store, const SnapshotShape *shape, bool is_flat, uint32_t *mesh);
// These two take the key of a surface that has been found. Holding it keeps it through the next frame.
void mesh_store_hold(MeshStore *store, uint64_t key);
uint32_t mesh_store_index(const MeshStore *store, uint64_t key);
// Draws `count` ShapeInstances of the buffer, from `first` on.
void mesh_store_draw(const MeshStore *store, uint32_t mesh, GfxBuffer instances, uint32_t first, uint32_t count);
