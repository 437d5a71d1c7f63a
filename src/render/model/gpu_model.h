// A model's meshes, materials and morph targets on the device.
#pragma once

#include "render/model/material.h"
#include "render/model/texture_store.h"
#include "world/interpolation.h"

typedef struct GpuMesh {
    size_t first_index;
    uint32_t index_count, first_vertex, vertex_count;
    uint32_t material;
    bool has_tangents;
    Bounds bounds; // of its vertices as they are stored
    // In a rigid model, world(anchor.node) * anchor.offset places the mesh. In a posed one, that matrix tells whether
    // it is mirrored.
    ModelBinding anchor;
    uint32_t first_delta; // in texels of `deltas`; NO_INDEX if it is never morphed
} GpuMesh;

// A posed model is skinned as it is drawn. A rigid one is instanced, and holds its skinned meshes at rest.
typedef struct GpuModel {
    uint64_t key;
    bool is_posed;
    uint32_t last_frame; // in which it was found
    GfxMesh geometry;    // all its meshes but the copies, end to end
    uint32_t mesh_count, material_count;
    GpuMesh *meshes;
    GpuMaterial *materials; // the model's, then one for meshes that have none
    GfxBuffer deltas;       // a position and a normal for each vertex of each morph target
    float *morph_reaches;   // how far each moves a vertex at a weight of 1, in the frames of the bounds

    // Only if it is posed.
    Bounds *binding_bounds; // of the vertices that each binding moves, in its node's frame; inside out if none
    uint32_t first_source;  // where its bindings start in SkinInterop's table, or NO_INDEX
} GpuModel;

// `gpu` starts zeroed, but for its first three fields. Destroy it even if this fails.
bool gpu_model_upload(GpuModel *gpu, const Model *model, TextureStore *textures, bool has_fast_textures);
// The model may have been freed already.
void gpu_model_destroy(GpuModel *gpu, TextureStore *textures);

static const Bounds NO_BOUNDS = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

// The AABB of a box after a transform.
Bounds bounds_transform(Bounds box, const Affine *matrix);
bool affine_mirrors(const Affine *matrix);
