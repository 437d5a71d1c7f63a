// Figures: skeleton instances that the user places and plays clips on, with no controller or state machines.
#pragma once

#include "animation/instance/skeleton_system.h"

// Part of the save format: add fields only at the end.
typedef struct Figure {
    keel_figure id;    // the slot plus 1 in the low 32 bits, and the slot's generation above
    uint32_t instance; // NO_INDEX once it is removed
    float scale;
    keel_vec3 position, stretch;
    keel_quat rotation;
} Figure;

// Starts zeroed but for the skeletons, which must outlive it.
typedef struct FigureSystem {
    SkeletonSystem *skeletons;
    ARRAY(Figure) list;
    uint32_t first_free;         // no slot before this is free
    ARRAY(Placement) placements; // by skeleton instance
} FigureSystem;

void figures_free(FigureSystem *system);
// Checks the transform.
bool figure_check(const Figure *figure);
// Gives the figure an id and an instance.
keel_figure figures_add(FigureSystem *system, const char *model, Figure figure);
void figures_remove(FigureSystem *system, Figure *figure);
// NULL, with the last error set, for an id that is not a live figure's. The pointer is valid until a figure is added.
Figure *figures_find(const FigureSystem *system, keel_figure id);

// Uploads one range of placements that may span characters' too, so it comes before the mover writes those.
bool figures_decide(FigureSystem *system);

void figures_save(const FigureSystem *system, ByteWriter *writer);
bool figures_load(FigureSystem *system, ByteReader *reader);
