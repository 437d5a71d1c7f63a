// Orientation warping: turns a gait's legs to a direction that no clip has, and keeps the chest to the front.
#pragma once

#include "kernels/animation/look_at.cl"

INLINE float4 yaw_rotation(float3 up, float angle) {
    return look_rotation(up, 0, (float2)(angle, 0));
}

// Shares a yaw and a pitch equally among the spine's bones, so that the top one has all of both.
CPU_OUTLINE void turn_spine(const global Skeleton *skeleton, const global uint *parents, global Matrix *locals,
                            float3 across, float2 angles) {
    uint count = skeleton->trunk.spine_count;
    float4 below = ROTATION_IDENTITY;
    for (uint level = 1; level <= count; level++) {
        uint node = skeleton->trunk.top;
        for (uint above = level; above < count; above++) {
            node = parents[node];
        }
        float4 total = look_rotation(vload3(0, skeleton->up), across, angles * ((float)level / (float)count));
        rotate_node(locals, parents, node, rotation_multiply(total, rotation_inverse(below)));
        below = total;
    }
}

// Each leg turns about the vertical through its hip, which turns its planted foot's path by as much.
INLINE void turn_legs(const global Trunk *trunk, const global uint *parents, global Matrix *locals, float4 rotation) {
    for (uint leg = 0; leg < 4 && trunk->thighs[leg] != NO_INDEX; leg++) {
        uint thigh = trunk->thighs[leg], foot = trunk->feet[leg];
        rotate_node(locals, parents, thigh, rotation);
        if (foot != NO_INDEX) {
            Matrix parent = compose_chain(locals, parents, parents[foot]);
            float3 hip = matrix_origin(compose_chain(locals, parents, thigh));
            float3 moved = hip + rotate_by(rotation, matrix_point(parent, matrix_origin(locals[foot])) - hip);
            rotate_node(locals, parents, foot, rotation);
            locals[foot] = matrix_at(locals[foot], matrix_point(matrix_inverse(parent), moved));
        }
    }
}

// The whole model turns with the hips, since its feet need not be their descendants.
CPU_OUTLINE void warp_orientation(const global Skeleton *skeleton, const global uint *parents, Warp warp,
                                  global Matrix *locals) {
    float3 up = vload3(0, skeleton->up);
    Matrix turn = matrix_from_rotation(yaw_rotation(up, warp.hips), 1);
    for (uint node = 0; node < skeleton->node_count; node++) {
        if (parents[node] == NO_INDEX) {
            locals[node] = matrix_multiply(turn, locals[node]);
        }
    }
    turn_legs(&skeleton->trunk, parents, locals, yaw_rotation(up, warp.legs));
    turn_spine(skeleton, parents, locals, 0, (float2)(warp.chest - warp.hips, 0));
    if (warp.head != 0 && skeleton->trunk.neck != NO_INDEX) {
        rotate_node(locals, parents, skeleton->trunk.neck, yaw_rotation(up, warp.head));
    }
}
