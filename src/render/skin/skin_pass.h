// Characters and figures. The vertex shader adds their morph targets, then skins them from one texture buffer of
// matrices.
#pragma once

#include "render/model/material_programs.h"
#include "render/model/model_store.h"
#include "render/skin/skin_interop.h"
#include "render/view.h"

typedef struct BlendedMesh {
    uint32_t draw, mesh;
    float depth; // m from the eye
} BlendedMesh;

typedef ARRAY(BlendedMesh) BlendedMeshes;

// Starts zeroed.
typedef struct SkinPass {
    ModelStore *models;
    MaterialPrograms *programs;
    const InterpolatedSnapshot *interpolated;
    Viewer first_light_viewer;
    GfxBuffer buffer;   // of matrices from the host
    GfxTexture texture; // a view of that buffer, or of the interop's
    ARRAY(struct SkinDraw) draws;
    BlendedMeshes blended; // that the camera sees, back to front
    uint32_t binding_count;
    ARRAY(Affine) matrices; // one for each binding, as computed on the host
    SkinInterop interop;
    uint32_t posed_removals; // the store's, when the interop's table of bindings was begun
} SkinPass;

// The store and the programs must outlive the pass. The interop device may be NULL.
void skin_pass_init(SkinPass *pass, ModelStore *models, MaterialPrograms *programs, Device *interop_device);
void skin_pass_free(SkinPass *pass);
// Call once a frame, before drawing for any viewer. The snapshots must last until the frame has been drawn.
bool skin_pass_prepare(SkinPass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// For the camera, it draws only what is opaque.
void skin_pass_draw(SkinPass *pass, Viewer viewer, GfxState state);
// Call material_begin first.
void skin_pass_draw_blended(SkinPass *pass, const BlendedMesh *blended, GfxState state);
