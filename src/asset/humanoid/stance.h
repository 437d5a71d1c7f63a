// The pose in which a humanoid is measured: its rest pose if it stands evenly there, else its bind pose, else the frame
// of its clips that comes nearest. Some files rest in mid-stride, and some captures in no pose at all.
#pragma once

#include "asset/humanoid/maths.h"

// How many frames of a model's clips are looked at, whenever they are searched.
enum { STANCE_FRAMES = 64 };

typedef struct Stance {
    const Model *model;
    HumanMap map;
    vec3s tips[2][2];  // by side, then arm and leg: the end of a limb with no hand or foot, in its last bone's space
    Transform *locals; // scratch
    Affine *worlds;    // per node: the pose, in the rest pose's units
    mat3s frame;       // turns that pose so that y is up and it faces +z
    float leg_length;  // from hip to ankle; 0 if the skeleton has no size
    bool is_rest, is_neutral, is_standing;
} Stance;

// The map must have a humanoid's essential bones. A bare skeleton with no T- or A-pose takes the rest pose of `twin`,
// which may be NULL, if their bones have the same axes.
bool stance_find(const Model *model, const HumanMap *map, const Stance *twin, Stance *stance);
void stance_free(Stance *stance);
// Where a joint is in any pose. A limb's missing joints are made up; the bone must otherwise be in the map.
vec3s stance_joint(const Stance *stance, const Affine *worlds, HumanBone bone);
vec3s stance_midpoint(const Stance *stance, const Affine *worlds, HumanBone left_bone);
// From the right joint to the left one.
vec3s stance_across(const Stance *stance, const Affine *worlds, HumanBone left_bone);
// Poses one of STANCE_FRAMES frames that are spread over all the clips. False if there are none.
bool stance_pose_frame(const Stance *stance, int frame, Affine *worlds);
// Positive if the feet point the way that the map's left and right imply, negative if the other way, or 0 if unclear.
float stance_feet_ahead(const Stance *stance);
// Likewise, for the way that the knees bend in the model's clips. `worlds` is scratch.
float stance_knees_ahead(const Stance *stance, Affine *worlds);
