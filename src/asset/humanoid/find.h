// Finds a humanoid's bones in any skeleton: from the file's own map, from names, or from the skeleton's shape.
#pragma once

#include "asset/model/model.h"

enum { HUMAN_REASON_SIZE = 160 };

// What a character file says.
typedef struct HumanHints {
    bool is_creature, is_humanoid;   // whichever way it stands; neither leaves that to be guessed
    bool is_given[HUMAN_BONE_COUNT]; // the others are guessed
    int32_t nodes[HUMAN_BONE_COUNT]; // or -1 for none
} HumanHints;

// Any model gives a map, which keeps what was found even if that is no humanoid. It fails only when out of memory.
bool human_find(const Model *model, const HumanHints *hints, HumanMap *map);
// Why a map from human_find is no humanoid, as a clause: "no bones were found for thigh_l, thigh_r".
void human_explain(const HumanMap *map, char reason[HUMAN_REASON_SIZE]);
void human_swap_sides(HumanMap *map);
