// Solid shapes and joints: culled, sorted front to back, and drawn with one instanced call for each mesh and look.
#pragma once

#include "render/appearance.h"
#include "render/shader.h"
#include "render/view.h"

// Starts zeroed.
typedef struct ShapePass {
    MeshStore *meshes;
    LitShader *programs[LOOK_COUNT];
    GfxProgram shadow_program;
    GfxBuffer buffer;
    float lod_pixels;
    ARRAY(ShapeInstance) instances;
    ARRAY(uint64_t) draws, scratch; // each is a sort key in the high half, and an index into `instances` in the low
    ARRAY(struct FadedShape) faded;
    ARRAY(ShapeInstance) sorted; // what `buffer` holds: one for each draw, then the faded shapes
} ShapePass;

// The store must outlive the pass.
bool shape_pass_init(ShapePass *pass, MeshStore *meshes, const Quality *quality);
void shape_pass_free(ShapePass *pass);
// Call once a frame, before drawing for either viewer.
bool shape_pass_prepare(ShapePass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// Uses `state`, but chooses the face culling for each batch.
void shape_pass_draw(const ShapePass *pass, Viewer viewer, GfxState state);
// Blends in the bodies that fade.h has made translucent, back to front.
void shape_pass_draw_faded(const ShapePass *pass);
