// Rigid transforms on the host.
#pragma once

#include "base/vector.h"
#include "kernels/physics/pose.h"

#define POSE_IDENTITY ((Pose){.rotation = {0, 0, 0, 1}})

static inline Pose pose_from_parts(vec3s p, float reach, versors q) {
    return (Pose){{p.x, p.y, p.z}, reach, {q.x, q.y, q.z, q.w}};
}

// Normalises the rotation. In 2D it keeps only the position in the xy plane and the rotation about z.
Pose pose_from_keel(keel_vec3 position, keel_quat rotation, uint32_t dimensions);
vec3s pose_apply(Pose pose, vec3s point);
// `inner` is given in `outer`'s frame. The result has the inner's reach.
Pose pose_combine(Pose outer, Pose inner);
Pose pose_inverse(Pose pose);
