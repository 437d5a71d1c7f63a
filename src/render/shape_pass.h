// Solid shapes and joints, drawn with instanced calls for each mesh and look.
#pragma once

#include "render/appearance.h"
#include "render/instance/instance_set.h"
#include "render/shader.h"

// Starts zeroed.
typedef struct ShapePass {
    MeshStore *meshes;
    LitShader *programs[LOOK_COUNT];
    GfxProgram shadow_program;
    InstanceSet instances;
} ShapePass;

// The store must outlive the pass.
bool shape_pass_init(ShapePass *pass, MeshStore *meshes, const Quality *quality);
void shape_pass_free(ShapePass *pass);
// Call once a frame, before drawing for any viewer. The view must last until the frame has been drawn.
bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// Uses `state`, but chooses the face culling for each batch.
void shape_pass_draw(ShapePass *pass, Viewer viewer, GfxState state);
// Blends in the bodies that fade.h has made translucent, back to front.
void shape_pass_draw_faded(const ShapePass *pass);
