// A body's pose, shared by the host and the kernels.
#ifndef KERNELS_PHYSICS_POSE_H
#define KERNELS_PHYSICS_POSE_H

#include "kernels/compute/shared.h"

// A body's centre of mass and principal axes, as one row of eight floats.
typedef struct Pose {
    float position[3];
    float reach; // bounding radius about the centre of mass
    float rotation[4];
} Pose;

#endif
