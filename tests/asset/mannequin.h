// Builds humanoids of boxes, with any tool's names and any axes, rest pose, units and proportions.
#pragma once

#include "asset/humanoid/maths.h"

typedef enum Naming {
    NAMES_MIXAMO,
    NAMES_UNREAL,
    NAMES_RIGIFY,
    NAMES_BIPED,
    NAMES_DAZ,
    NAMES_SMPL,
    NAMES_NONE,
    NAMING_COUNT
} Naming;

// Lengths are in metres, before `units`.
typedef struct MannequinDef {
    Naming naming;
    uint64_t seed;  // of the bones' axes
    versors placed; // turns the whole model from y up and facing +z
    float units;
    float arm_droop; // radians below a T-pose
    float leg, foot, torso, arm, girth;
    int spine_count;
    bool has_twist_bones, has_fingers, has_loose_feet;
} MannequinDef;

typedef struct Mannequin {
    Model *model;
    int32_t nodes[HUMAN_BONE_COUNT]; // the true map
    int32_t twists[2];               // halfway down each forearm, or -1
    vec3s ball, heel;                // in the left toe's and the left foot's space: the sole under each
} Mannequin;

versors random_rotation(uint64_t *seed);
MannequinDef mannequin_random(uint64_t seed);
Mannequin mannequin_build(const MannequinDef *def);
