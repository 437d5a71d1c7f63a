// The frame in which a humanoid's hand holds things. It is the same on any rig, whatever the axes of its bones.
#pragma once

#include "asset/model/human_bones.h"
#include "asset/model/model.h"
#include "base/vector.h"

// The origin is inside the fist. The y axis leaves it on the thumb's side, and z goes from the wrist to the knuckles.
typedef struct Palm {
    vec3s position; // in the model's units, along the unscaled axes of the human_arm_end
    versors rotation;
} Palm;

// Starts zeroed.
typedef struct Palms {
    bool is_known;
    Palm sides[2];
} Palms;

// Fills them in unless they are known. The map is a humanoid's, and `hidden` is per mesh.
bool palms_measure(Palms *palms, const Model *model, const HumanMap *map, const bool *hidden);
