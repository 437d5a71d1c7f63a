// What is kept of one of a snapshot's still groups: where its instances are on the device, and their bounds.
#pragma once

#include "render/instance/instance_list.h"

// Starts zeroed.
typedef struct StillCell {
    uint64_t revision; // of its group
    Bounds bounds;
    ViewerMask viewers; // that may see it in this frame
    bool has_casters, has_blended;
    uint32_t span_count, instance_count;
    struct Span *spans;
    struct StillInstance *instances;
} StillCell;

// Uploads the list into an empty cell. Release the cell even if this fails.
bool still_cell_fill(StillCell *cell, BatchTable *table, InstanceList *list);
// Leaves it empty.
void still_cell_release(StillCell *cell, BatchTable *table);

typedef struct CullQuery {
    const View *view;
    Viewer viewer;
    bool wants_blended; // instead of what is opaque; only for the camera
    float lod_pixels;
    BatchTable *table;
    RunList *runs; // with room for a run for each instance
} CullQuery;

// Appends what the viewer sees of the cell, and lengthens earlier runs where it can.
void still_cell_cull(const StillCell *cell, const CullQuery *query);
