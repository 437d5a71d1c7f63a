// The physics debug view: shapes' outlines coloured by state, contact points and joints.
#pragma once

#include "render/line_pass.h"
#include "render/mesh/mesh_store.h"
#include "render/view.h"

typedef enum DebugKind {
    DEBUG_STATIC,
    DEBUG_KINEMATIC,
    DEBUG_AWAKE,
    DEBUG_ASLEEP,
    DEBUG_SENSOR,
    DEBUG_CHARACTER,
    DEBUG_CONTACT,
    DEBUG_JOINT,
    DEBUG_KIND_COUNT
} DebugKind;

typedef struct LegendEntry {
    const char *name;
    uint32_t color; // sRGB as 0xRRGGBBAA
} LegendEntry;

extern const LegendEntry DEBUG_LEGEND[DEBUG_KIND_COUNT];

// The current snapshot's debug tables must be on.
bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view);
