// Everything that is drawn from a model: props and characters, which share their materials.
#pragma once

#include "render/model/prop_pass.h"
#include "render/skin/skin_pass.h"

// Starts zeroed, and must not move.
typedef struct ModelPass {
    ModelStore store;
    MaterialPrograms programs;
    PropPass props;
    SkinPass skins;
} ModelPass;

// The quality must outlive the pass. The interop device may be NULL.
bool model_pass_init(ModelPass *pass, const Quality *quality, Device *interop_device);
void model_pass_free(ModelPass *pass);
// Call once a frame, before drawing for any viewer. The view must last until the frame has been drawn.
bool model_pass_prepare(ModelPass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// Uses `state`, but chooses the face culling. For the camera, it draws only what is opaque.
void model_pass_draw(ModelPass *pass, Viewer viewer, GfxState state);
// Blends in the rest, back to front.
void model_pass_draw_blended(ModelPass *pass);
