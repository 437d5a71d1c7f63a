// A model's meshes and textures on the GPU.
#pragma once

#include "asset/model/model.h"
#include "render/shader.h"

typedef struct SkinModel {
    const Model *model;
    uint64_t serial;      // as in SnapshotCharacter
    GfxMesh mesh;         // all the model's meshes, end to end
    GfxTexture *textures; // one for each of the model's images, then a white one
    uint32_t texture_count;
    uint32_t first_source; // where its bindings start in SkinInterop's table
} SkinModel;

bool skin_model_create(SkinModel *skin, const Model *model, GfxFilter filter);
// The model may have been freed already.
void skin_model_destroy(SkinModel *skin);
// Draws with the program in use. `hidden` has a flag for each mesh, or is NULL.
void skin_model_draw(const SkinModel *skin, const bool *hidden, int color_uniform);
