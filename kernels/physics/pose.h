#ifndef KERNELS_PHYSICS_POSE_H
#define KERNELS_PHYSICS_POSE_H

#include "kernels/compute/shared.h"

// A body's centre of mass and principal axes, as one row of eight floats.
typedef struct Pose {
    float position[3];
    float reach; // no point of the body is further from its centre
    float rotation[4];
} Pose;

#endif
