// Rigid transforms on the host.
#pragma once

#include "base/vector.h"
#include "kernels/physics/pose.h"

#define POSE_IDENTITY ((Pose){.rotation = {0, 0, 0, 1}})

// Normalises the rotation. Two dimensions keep only the part in the plane.
Pose pose_from_keel(keel_vec3 position, keel_quat rotation, uint32_t dimensions);
vec3s pose_apply(Pose pose, vec3s point);
// `inner` is given in `outer`'s frame. The result has the inner's reach.
Pose pose_combine(Pose outer, Pose inner);
Pose pose_inverse(Pose pose);
