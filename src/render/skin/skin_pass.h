// Characters, skinned in the vertex shader from one texture buffer of matrices.
#pragma once

#include "render/view.h"

typedef struct SkinPass SkinPass;

// The sharer may be NULL.
SkinPass *skin_pass_create(const Quality *quality, Device *sharer);
void skin_pass_destroy(SkinPass *pass);
void skin_pass_forget_models(SkinPass *pass);
// Once a frame, before drawing for either viewer.
bool skin_pass_prepare(SkinPass *pass, const InterpolatedSnapshot *interpolated, const View *view);
void skin_pass_draw(const SkinPass *pass, Viewer viewer);
