// Screen-space ambient occlusion. It is worked out before the scene is shaded, from the depth of what casts shadows, so
// that it dims the light and not the fog or what glows.
#pragma once

#include "render/light/shadow_atlas.h"

// Starts zeroed. Set the first two fields before each frame.
typedef struct AmbientOcclusion {
    float strength;
    Viewer viewer; // which sees as the camera does
    GfxProgram estimate, blur;
    GfxTarget depth, noisy, smooth;
} AmbientOcclusion;

bool ambient_occlusion_init(AmbientOcclusion *occlusion, const Quality *quality);
void ambient_occlusion_free(AmbientOcclusion *occlusion);
// Binds the result to its unit.
bool ambient_occlusion_draw(AmbientOcclusion *occlusion, const View *view, const Casters *casters);
