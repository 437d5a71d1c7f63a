// Composes, inverts and applies rigid transforms.
#include "physics/pose.h"

Pose pose_from_keel(keel_vec3 position, keel_quat rotation, uint32_t dimensions) {
    if (dimensions == 2) {
        position.z = rotation.x = rotation.y = 0;
    }
    return pose_from_parts(vec3_from_keel(position), 0,
                           glms_quat_normalize((versors){{rotation.x, rotation.y, rotation.z, rotation.w}}));
}

vec3s pose_apply(Pose pose, vec3s point) {
    return glms_vec3_add(vec3_load(pose.position), glms_quat_rotatev(quat_load(pose.rotation), point));
}

Pose pose_combine(Pose outer, Pose inner) {
    return pose_from_parts(pose_apply(outer, vec3_load(inner.position)), inner.reach,
                           glms_quat_mul(quat_load(outer.rotation), quat_load(inner.rotation)));
}

Pose pose_inverse(Pose pose) {
    versors back = glms_quat_conjugate(quat_load(pose.rotation));
    return pose_from_parts(glms_vec3_negate(glms_quat_rotatev(back, vec3_load(pose.position))), pose.reach, back);
}
