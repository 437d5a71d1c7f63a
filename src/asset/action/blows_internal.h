// Shared by the files that implement blows.h.
#pragma once

#include "asset/action/blows.h"
#include "base/vector.h"

#define ALL_BLOWS UINT32_MAX

enum { PATH_STEPS = 96 };

// Where a limb's tip is at evenly spaced times of a clip: in heights, from the floor under the hips, with z forward.
typedef struct LimbPath {
    vec3s idle, points[PATH_STEPS + 1];
} LimbPath;

// strikers.c
void blows_pose(BlowFinder *finder, int32_t clip, float time);
// Fits the limb's shapes in the present pose, for a mask of hit windows.
bool blows_add_limb(BlowFinder *finder, const RigLimb *limb, uint32_t blows, ActionRules *rules);
