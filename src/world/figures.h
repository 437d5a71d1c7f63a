// Figures: skeleton instances that the user places and plays clips on, with no controller or state machines.
#pragma once

#include "animation/instance/skeleton_system.h"
#include "def/definitions.h"

// Part of the save format: add fields only at the end.
typedef struct Figure {
    keel_figure id;    // the slot plus 1 in the low 32 bits, and the slot's generation above
    uint32_t instance; // NO_INDEX once it is removed
    float scale;
    keel_vec3 position, stretch;
    keel_quat rotation;
} Figure;

// Starts zeroed.
typedef struct FigureSystem {
    ARRAY(Figure) list;
    uint32_t first_free;         // no slot before this is free
    ARRAY(Placement) placements; // by skeleton instance
} FigureSystem;

// A character's figure has the character's id, with this bit set.
#define OF_CHARACTER (UINT64_C(1) << 63)

static inline keel_figure character_figure(keel_character character) {
    return (keel_figure){character.id | OF_CHARACTER};
}

// 0 for a figure that is no character's.
static inline keel_character figure_character(keel_figure figure) {
    return (keel_character){figure.id & OF_CHARACTER ? figure.id & ~OF_CHARACTER : 0};
}

// Checks the transform.
static inline bool figure_check(const Figure *figure) {
    keel_vec3 stretch = figure->stretch;
    return vector_check("position", figure->position) && rotation_check("rotation", figure->rotation) &&
           range_check("scale", figure->scale, 1 / LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("stretch.x", stretch.x, 1e-3F, 1e3F) && range_check("stretch.y", stretch.y, 1e-3F, 1e3F) &&
           range_check("stretch.z", stretch.z, 1e-3F, 1e3F);
}
