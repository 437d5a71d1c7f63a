// Volumes of water. Each tints what is in and behind it by the length of the view ray inside it.
#pragma once

#include "render/mesh/mesh_store.h"
#include "render/shader.h"
#include "render/view.h"

// Starts zeroed.
typedef struct WaterPass {
    LitShader *shader;
    GfxBuffer buffer;
    GfxTarget depth; // a copy of the scene's, which cannot be sampled while it is the render target
    ARRAY(ShapeInstance) volumes;
} WaterPass;

bool water_pass_init(WaterPass *pass, const Quality *quality);
void water_pass_free(WaterPass *pass);
// Blends over the opaque scene. It costs nothing unless water is visible.
bool water_pass_draw(WaterPass *pass, const MeshStore *meshes, const InterpolatedSnapshot *interpolated,
                     const View *view, const GfxTarget *scene);
