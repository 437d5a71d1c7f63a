// Procedural edits to the pose under analysis, for a creature that cannot borrow a humanoid's clips.
#pragma once

#include "asset/rig/analysis.h"

// Zeros leave the pose alone.
typedef struct PoseEdit {
    float crouch; // lowers the hips by this fraction of the leg length, with the feet planted
    float lunge;  // 1 thrusts the head forward; below 0 draws it back
} PoseEdit;

// The rig must have a root.
void pose_edit_apply(RigAnalysis *analysis, PoseEdit edit);
