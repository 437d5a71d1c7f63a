// Bends a study's pose, in the same few ways for any skeleton.
#pragma once

#include "asset/rig/analysis.h"

// Zeros leave the pose alone.
typedef struct Posture {
    float dip;   // the hips sink by this share of the legs' length, and the feet stay put
    float lean;  // radians forward, at the waist
    float pitch; // radians forward, of the whole body about the hips; only a biped does it
    float sink;  // the whole body sinks by this share of the hips' height
    float reach; // 1 is the right arm straight ahead, or a lunge of the head; below 0 draws it back
} Posture;

// The rig must have a root.
void posture_apply(Study *study, Posture posture);
// Whether there is an arm or a head to reach with.
bool posture_can_reach(const Study *study);
