// All the instances that a pass draws, culled and sorted into runs. Those of a snapshot's still groups are uploaded
// once, when a group changes. The rest are added on each frame, and uploaded for each viewer that is drawn.
#pragma once

#include "render/instance/still_cell.h"

// Starts zeroed, but for `lod_pixels` and the table's stride.
typedef struct InstanceSet {
    BatchTable table;
    float lod_pixels;
    const View *view;
    bool is_adding_still;
    InstanceList list;
    ARRAY(StillCell) cells;
    uint64_t still_revision;
    GfxBuffer stream, blended_stream;
    RunList runs, sorted_runs;
    RunList blended; // what the camera sees of blended batches, back to front
    ARRAY(uint64_t) run_order;
} InstanceSet;

// Calls instance_set_add for all that a section of the snapshot holds.
typedef bool AddSection(void *pass, const InterpolatedSnapshot *section, bool is_still);

void instance_set_free(InstanceSet *set);
// Call once a frame. The view must last until the frame has been drawn.
bool instance_set_prepare(InstanceSet *set, const InterpolatedSnapshot *interpolated, const View *view,
                          AddSection *add_section, void *pass);
bool instance_set_add(InstanceSet *set, const Instance *instance);
// What a viewer draws, in order; for the camera, only what is opaque. The runs last until the next call.
const RunList *instance_set_cull(InstanceSet *set, Viewer viewer);

static inline const BatchKey *run_key(const InstanceSet *set, const Run *run) {
    return &set->table.batches.items[run->batch].key;
}
