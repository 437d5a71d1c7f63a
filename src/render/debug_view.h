// What the physics sees: outlines by state, contacts and joints.
#pragma once

#include "render/line_pass.h"
#include "render/mesh/mesh_store.h"
#include "render/view.h"

typedef enum Mark {
    MARK_STATIC,
    MARK_KINEMATIC,
    MARK_AWAKE,
    MARK_ASLEEP,
    MARK_SENSOR,
    MARK_CHARACTER,
    MARK_CONTACT,
    MARK_JOINT,
    MARK_COUNT
} Mark;

typedef struct LegendEntry {
    const char *name;
    uint32_t color; // sRGB as 0xRRGGBBAA
} LegendEntry;

LegendEntry debug_legend(Mark mark);
// The current snapshot's debug tables must be on.
bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view);
