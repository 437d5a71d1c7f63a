// Gives one body another's pose. Rotations carry over as they are; then IK keeps the feet where they were planted, and
// the arms out of the body.
#pragma once

#include "asset/humanoid/motion.h"

// What a clip cannot say for itself.
typedef struct FitStyle {
    float grip;     // for a source with no fingers: 0 is an open hand, and 1 a fist
    bool is_afloat; // the neck keeps its share of the body's height, so that the head stays out of the water
} FitStyle;

typedef struct Fit {
    const Body *from, *to;
    const BodyPose *source;
    BodyPose *pose;
    FitStyle style;
} Fit;

void fit_pose(const Fit *fit);

// Two-bone IK for the limb that starts at `upper`. Its hand or foot keeps its rotation.
void fit_reach(const Fit *fit, int upper, vec3s goal);
// Turns a whole limb about its first joint.
void fit_turn_limb(const Fit *fit, int upper, versors rotation);
void fit_arm(const Fit *fit, int side);
void fit_fingers(const Fit *fit, int side);
