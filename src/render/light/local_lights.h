// Point and spot lights: culls them, chooses those that get shadows, and gives the shaders their table and clusters.
#pragma once

#include "render/light/clusters.h"
#include "render/light/light_shadows.h"

enum { MAX_VISIBLE_LIGHTS = 1024 };

// Starts zeroed.
typedef struct LocalLights {
    ARRAY(struct VisibleLight) visible;
    ARRAY(LightBounds) bounds;
    ARRAY(struct LightRow) rows;                 // one for each row of the shadow atlas, the dark light, and the rest
    uint64_t shadow_owners[MAX_SHADOWED_LIGHTS]; // the id of the light that last had each row
    float shadow_strengths[MAX_SHADOWED_LIGHTS]; // from 0 for a vacant row to 1, as its shadow fades in and out
    ARRAY(uint64_t) waiting; // the ids of the lights in sight that asked for a shadow in the last frame, and got none
    double time;             // of the last frame
    Clusters clusters;
    ShadowAtlas shadows;
    GfxBuffer row_buffer, cluster_buffer;
    GfxTexture row_texture, cluster_texture;
} LocalLights;

void local_lights_free(LocalLights *lights);
// The next frame's shadows start at full strength, with all their maps redrawn.
void local_lights_forget(LocalLights *lights);
// They never depend on the view, so that turning the camera compiles no shader.
uint32_t local_lights_features(const Snapshot *snapshot, const Quality *quality);
// Adds the viewers of the shadow maps, and adds to `features`.
bool local_lights_prepare(LocalLights *lights, const InterpolatedSnapshot *interpolated, View *view,
                          const Quality *quality, LightingUniforms *uniforms, uint32_t *features);
