// All that lights a frame: the sky, the sun and the lights, with their shadow maps and ambient occlusion.
#pragma once

#include "render/light/ambient_occlusion.h"
#include "render/light/environment.h"
#include "render/light/local_lights.h"

// Starts zeroed.
typedef struct Lighting {
    GfxBuffer uniforms, shadow_view;
    Environment environment;
    ShadowAtlas sun_shadows;
    LocalLights lights;
    AmbientOcclusion occlusion;
    CasterHashes caster_hashes[MAX_VIEWERS];
    uint32_t shadow_maps_drawn; // in the last frame
} Lighting;

void lighting_free(Lighting *lighting);
// Makes every shadow map stale.
void lighting_forget(Lighting *lighting);
// Call before the passes' own `prepare`. It gives the view its sun and its other viewers, and the quality its features.
bool lighting_prepare(Lighting *lighting, const InterpolatedSnapshot *interpolated, const Camera *camera, View *view,
                      Quality *quality);
// Call after theirs. It draws the shadow maps that are stale and the ambient occlusion, and binds them.
bool lighting_draw_maps(Lighting *lighting, View *view, const Quality *quality, Casters casters);
