// Volumes of water, which tint what lies in and behind them by how much water the eye looks through.
#pragma once

#include "gfx/target.h"
#include "render/mesh/mesh_store.h"
#include "render/view.h"

typedef struct WaterPass WaterPass;

// The store must outlive it.
WaterPass *water_pass_create(const MeshStore *meshes, const Quality *quality);
void water_pass_destroy(WaterPass *pass);
// Over the solid scene, with blending on. It costs nothing unless water is in sight.
bool water_pass_draw(WaterPass *pass, const InterpolatedSnapshot *interpolated, const View *view, const Target *scene);
