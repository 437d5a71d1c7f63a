// Solid shapes and joints: culled, sorted near to far, and drawn with one instanced call for each mesh and look.
#pragma once

#include "render/mesh/mesh_store.h"
#include "render/view.h"

typedef struct ShapePass ShapePass;

// The store must outlive it.
ShapePass *shape_pass_create(MeshStore *meshes, const Quality *quality);
void shape_pass_destroy(ShapePass *pass);
// Once a frame, before drawing for either viewer.
bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view);
void shape_pass_draw(const ShapePass *pass, Viewer viewer);
// The bodies that are in the camera's way, far to near. Blending must be on.
void shape_pass_draw_faded(const ShapePass *pass);
