// Characters, with linear blend skinning in the vertex shader, from one texture buffer of matrices.
#pragma once

#include "render/shader.h"
#include "render/skin/skin_interop.h"
#include "render/skin/skin_model.h"
#include "render/view.h"

// Starts zeroed.
typedef struct SkinPass {
    LitShader *program;
    GfxProgram shadow_program;
    GfxFilter filter;
    GfxBuffer buffer;   // of matrices from the host
    GfxTexture texture; // a view of that buffer, or of the interop's
    ARRAY(SkinModel) models;
    uint32_t kept_count; // of the models, by the last sweep
    ARRAY(struct SkinDraw) draws;
    uint32_t binding_count;
    ARRAY(Affine) matrices; // one for each binding, as computed on the host
    SkinInterop interop;
} SkinPass;

// The interop device may be NULL.
bool skin_pass_init(SkinPass *pass, const Quality *quality, Device *interop_device);
void skin_pass_free(SkinPass *pass);
void skin_pass_forget_models(SkinPass *pass);
// Call once a frame, before drawing for either viewer.
bool skin_pass_prepare(SkinPass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// The state must cull no faces: a cape has two sides, and a mirrored part is wound backwards.
void skin_pass_draw(const SkinPass *pass, Viewer viewer, GfxState state);
