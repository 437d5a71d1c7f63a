// Procedural edits to the pose under analysis, which work on any skeleton.
#pragma once

#include "asset/rig/analysis.h"

// Zeros leave the pose alone.
typedef struct PoseEdit {
    float crouch; // lowers the hips by this fraction of the leg length, with the feet planted
    float lean;   // radians forward, at the waist
    float pitch;  // radians forward, of the whole body about the hips; bipeds only
    float sink;   // lowers the whole body by this fraction of the hip height
    float reach;  // 1 is the right arm straight ahead, or a lunge of the head; below 0 draws it back
} PoseEdit;

// The rig must have a root.
void pose_edit_apply(RigAnalysis *analysis, PoseEdit edit);
// Whether there is an arm or a head to reach with.
bool pose_edit_can_reach(const RigAnalysis *analysis);
