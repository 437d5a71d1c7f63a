// Transforms between a node's local space, model space and world space.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/animation/tables.h"

// A character's axes.
typedef struct Axes {
    float3 left, up, forward;
} Axes;

INLINE Axes model_axes(const global Skeleton *skeleton) {
    float3 up = vload3(0, skeleton->up), forward = vload3(0, skeleton->forward);
    return (Axes){cross(up, forward), up, forward};
}

INLINE float3 stretched(float3 v, Axes axes, float3 stretch) {
    return v + axes.left * (stretch.x * dot(v, axes.left)) + axes.up * (stretch.y * dot(v, axes.up)) +
           axes.forward * (stretch.z * dot(v, axes.forward));
}

INLINE Matrix model_to_world(const global Skeleton *skeleton, const global Placement *placement) {
    Matrix m = matrix_from_rotation(vload4(0, placement->rotation), placement->scale);
    float3 stretch = vload3(0, placement->stretch);
    if (dot(stretch, stretch) > 0) {
        // The stretch matrix is symmetric, so it can be applied to the rows as if they were vectors.
        Axes axes = model_axes(skeleton);
        m.x.xyz = stretched(m.x.xyz, axes, stretch);
        m.y.xyz = stretched(m.y.xyz, axes, stretch);
        m.z.xyz = stretched(m.z.xyz, axes, stretch);
    }
    return matrix_at(m, vload3(0, placement->position));
}

// A node's model-space matrix, from local matrices.
CPU_OUTLINE Matrix compose_chain(const global Matrix *locals, const global uint *parents, uint node) {
    Matrix chain = MATRIX_IDENTITY;
    for (; node != NO_INDEX; node = parents[node]) {
        chain = matrix_multiply(locals[node], chain);
    }
    return chain;
}

// Rotates a node about its own origin, by a model-space rotation.
CPU_OUTLINE void rotate_node(global Matrix *locals, const global uint *parents, uint node, float4 rotation) {
    Matrix parent = compose_chain(locals, parents, parents[node]);
    Matrix turned = matrix_rotated(matrix_multiply(parent, locals[node]), rotation);
    locals[node] = matrix_at(matrix_multiply(matrix_inverse(parent), turned), matrix_origin(locals[node]));
}
