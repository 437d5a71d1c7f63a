// Boxes, spheres and capsules: culled, sorted near to far, and drawn with one instanced call for each mesh and look.
#pragma once

#include "render/view.h"

typedef struct ShapePass ShapePass;

ShapePass *shape_pass_create(const Quality *quality);
void shape_pass_destroy(ShapePass *pass);
// Once a frame, before drawing for either viewer.
bool shape_pass_prepare(ShapePass *pass, const Moment *moment, const View *view);
void shape_pass_draw(const ShapePass *pass, Viewer viewer);
