// Props. Each mesh of each is an instance, so the copies of a mesh share a draw, in one model or across many props.
#pragma once

#include "render/instance/instance_set.h"
#include "render/model/material_programs.h"
#include "render/model/model_store.h"

// Starts zeroed.
typedef struct PropPass {
    ModelStore *models;
    MaterialPrograms *programs;
    InstanceSet instances;
    ARRAY(struct FadedBody) faded;
    float linear_from_srgb[UINT8_MAX + 1];
} PropPass;

// The store and the programs must outlive the pass.
void prop_pass_init(PropPass *pass, ModelStore *models, MaterialPrograms *programs);
void prop_pass_free(PropPass *pass);
// Call once a frame, before drawing for any viewer. The view must last until the frame has been drawn.
bool prop_pass_prepare(PropPass *pass, const InterpolatedSnapshot *interpolated, const View *view);
// For the camera, it draws only what is opaque. The rest is in `instances.blended`.
void prop_pass_draw(PropPass *pass, Viewer viewer, GfxState state);
// Call material_begin first.
void prop_pass_draw_run(const PropPass *pass, const Run *run, DrawPurpose purpose, GfxState state);
