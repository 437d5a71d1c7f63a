// The mid-phase's working memory for a shape that is over too many fine triangles for one work-item. See mid_phase.cl.
#pragma once

#include "kernels/physics/types.h"

// A split halves a cell this many times over.
#define HALVINGS_PER_SPLIT 4U
#define CELLS_PER_SPLIT (1U << HALVINGS_PER_SPLIT)
#define STORED_CLUSTER_POINTS 8U

typedef struct StoredCluster {
    float normal[3], shift[3], deepest;
    uint32_t proxy, body, count;
    float points[STORED_CLUSTER_POINTS][4];
} StoredCluster;

// What the search of one cell found.
typedef struct CellResult {
    float reach;
    uint32_t any_fine, cluster_count;
    StoredCluster clusters[GROUP_SLOTS];
} CellResult;

typedef struct CellSplit {
    uint32_t proxy;   // the shape's
    uint32_t cell;    // the one that was split: an earlier split's index times CELLS_PER_SPLIT, plus its place there
    uint32_t path[2]; // to that cell, low word first
    CellResult results[CELLS_PER_SPLIT];
} CellSplit;
