// The meshes on the graphics device: the unit meshes, numbered as in UnitMesh, and then each hull and mesh seen so far.
#pragma once

#include "render/mesh/mesh_builder.h"
#include "world/snapshot.h"

typedef struct MeshStore MeshStore;

MeshStore *mesh_store_create(void);
void mesh_store_destroy(MeshStore *store);
// Frees all but the unit meshes.
void mesh_store_forget(MeshStore *store);

// For a hull or a mesh, which is uploaded if its key is new.
bool mesh_store_find(MeshStore *store, const SnapshotShape *shape, bool is_flat, uint32_t *mesh);
const Edge *mesh_store_outline(const MeshStore *store, uint32_t mesh, uint32_t *count);
// Draws `count` Instances of the bound array buffer, with the program in use.
void mesh_store_draw(const MeshStore *store, uint32_t mesh, uint32_t first, uint32_t count);
