// Clustered lighting (Olsson et al.): the view is cut into a grid of tiles and slices of depth, and each cell lists the
// lights that reach it, so that a pixel pays only for those.
#pragma once

#include "base/memory.h"
#include "render/light/uniforms.h"
#include "render/view.h"

enum { CLUSTER_COLUMNS = 32, CLUSTER_ROWS = 18, CLUSTER_SLICES = 16 };
enum { CLUSTER_COUNT = CLUSTER_COLUMNS * CLUSTER_ROWS * CLUSTER_SLICES };

// A sphere round all that a light reaches.
typedef struct LightBounds {
    vec3s center;
    float radius;
    uint32_t index; // into the table of lights
    bool has_shadow;
} LightBounds;

// Starts zeroed.
typedef struct Clusters {
    // First a word for each cluster, which is where its lists start: one of the lights with shadows if the features
    // have FEATURE_SHADOWED_LIGHTS, then one of the rest if they have FEATURE_LIGHTS. An entry is twice a light's
    // index, plus 1 unless it is its list's last. A list that would be empty has the dark light.
    ARRAY(uint32_t) words;
    ARRAY(struct ClusterSpan) spans;
    ARRAY(uint32_t) counts;
} Clusters;

void clusters_free(Clusters *clusters);
// Also fills the uniforms by which a shader finds its cluster.
bool clusters_fill(Clusters *clusters, const View *view, const LightBounds *lights, uint32_t count, uint32_t dark_light,
                   uint32_t features, LightingUniforms *uniforms);
