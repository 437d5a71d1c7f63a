// Gives one body another's pose. Rotations carry over as they are; then IK keeps the feet where they were planted, and
// the arms out of the body.
#pragma once

#include "asset/humanoid/motion.h"

// What a clip cannot say for itself.
typedef struct FitStyle {
    float grip;      // for a source with no fingers: 0 is an open hand, and 1 a fist
    bool is_afloat;  // the neck keeps its share of the body's height, so that the head stays out of the water
    bool is_falling; // no foot is planted, however low it hangs
} FitStyle;

typedef struct Fit {
    const Body *from, *to;
    const BodyPose *source;
    BodyPose *pose;
    FitStyle style;
} Fit;

// What IK adds to the rotations of each arm's three bones.
typedef struct ArmCorrections {
    versors turns[2][3];
} ArmCorrections;

// All but the arms' corrections, which are found for each frame and then smoothed over time.
void fit_body(const Fit *fit);
// After fit_body, call one of these.
ArmCorrections fit_find_corrections(const Fit *fit);
void fit_finish(const Fit *fit, const ArmCorrections *corrections);

// Two-bone IK for the limb that starts at `upper`. Its hand or foot keeps its rotation.
void fit_reach(const Fit *fit, int upper, vec3s goal);
// Turns a whole limb about its first joint.
void fit_turn_limb(const Fit *fit, int upper, versors rotation);
