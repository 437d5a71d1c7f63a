// Draws the particles that are chips, as instanced boxes that are lit and cast shadows like any solid.
#pragma once

#include "base/memory.h"
#include "render/shader.h"
#include "render/view.h"

typedef struct ChipInstance {
    float position[3], glow;
    float rotation[4];
    float half_size[3];
    GfxColor color;
} ChipInstance;

// Starts zeroed, and builds its shaders when it first has a chip.
typedef struct ChipPass {
    LitShader *shader;
    GfxProgram depth_program;
    GfxMesh box;
    GfxBuffer buffer;
    ARRAY(ChipInstance) chips;
    ViewerMask viewers; // that see any of them
} ChipPass;

bool chip_pass_load(ChipPass *pass, const Quality *quality);
void chip_pass_free(ChipPass *pass);
bool chip_pass_prepare(ChipPass *pass, const InterpolatedSnapshot *interpolated, const View *view,
                       const Quality *quality);
void chip_pass_draw(const ChipPass *pass, Viewer viewer, GfxState state);
