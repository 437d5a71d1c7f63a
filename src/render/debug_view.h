// The physics debug view: shapes' outlines coloured by state, contact points and joints.
#pragma once

#include "render/line_pass.h"
#include "render/mesh/mesh_store.h"
#include "render/view.h"
#include "world/debug_lines.h"

// The current snapshot's debug tables must be on.
bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view);
