// A hull's world frame, from its bone's matrix.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/character/ragdoll/hull_types.h"
#include "kernels/physics/math.cl"

// In 2D this takes the closest rotation in the plane.
OUTLINE Frame hull_frame(const global BoneHull *hull, const global Matrix *bones) {
    Matrix m = matrix_multiply(bones[hull->node], load_matrix(hull->hull_to_node));
#if DIMENSIONS == 3
    return frame(matrix_origin(m), matrix_rotation(m));
#else
    float half_angle = 0.5f * atan2(m.y.x - m.x.y, m.x.x + m.y.y);
    return frame((float3)(m.x.w, m.y.w, 0), (float4)(0, 0, sin(half_angle), cos(half_angle)));
#endif
}

INLINE Matrix matrix_of_frame(Frame at) {
    return matrix_at(matrix_from_rotation(at.rotation, 1), at.position);
}
