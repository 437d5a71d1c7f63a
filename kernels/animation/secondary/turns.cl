// Applies the program's turns to posed bones. A bone's descendants turn with it.
#pragma once

#include "kernels/animation/hierarchy.cl"
#include "kernels/animation/secondary/turns.h"

// The rotation, in the world, that the whole of a turn gives its bone. Comparing matrices allows for mirrored ones.
INLINE float4 whole_turn(const global BoneTurn *turn, const global Skeleton *skeleton,
                         const global Placement *placement, Matrix parent, Matrix bone) {
    float4 q = vload4(0, turn->rotation);
    Matrix rest = load_matrix(turn->rest), wanted;
    if (turn->kind & TURN_IN_FIGURE_AXES) {
        Axes axes = model_axes(skeleton);
        q.xyz = rotate_by(vload4(0, placement->rotation), axes.left * q.x + axes.up * q.y + axes.forward * q.z);
        wanted = matrix_rotated(
            turn->kind & TURN_REPLACES ? matrix_multiply(model_to_world(skeleton, placement), rest) : bone, q);
    } else {
        wanted = matrix_multiply(turn->kind & TURN_REPLACES ? matrix_multiply(parent, rest) : bone,
                                 matrix_from_rotation(q, 1));
    }
    return rotation_multiply(matrix_rotation(wanted), rotation_inverse(matrix_rotation(bone)));
}

// Part of a rotation, by the shorter way.
INLINE float4 part_of(float4 q, float share) {
    float half_angle = share * atan2(magnitude(q.xyz), fabs(q.w));
    return (float4)(unit(q.w < 0 ? -q.xyz : q.xyz) * sin(half_angle), cos(half_angle));
}

// An instance's first row does all of its turns, parents first.
KERNEL turn_bones(const global uint *halt, uint count, const global BoneTurn *turns, const global Instance *instances,
                  const global Skeleton *skeletons, const global uint *parents, const global Placement *placements,
                  global Matrix *worlds) {
    FOR_EACH (i, *halt ? 0 : count) {
        uint instance = turns[i].instance;
        if (i > 0 && turns[i - 1].instance == instance) {
            continue;
        }
        const global Skeleton *skeleton = skeletons + instances[instance].skeleton;
        const global uint *above = parents + skeleton->first_parent;
        global Matrix *bones = worlds + instances[instance].first_bone;
        for (const global BoneTurn *turn = turns + i; turn < turns + count && turn->instance == instance; turn++) {
            Matrix parent = above[turn->node] == NO_INDEX ? model_to_world(skeleton, placements + instance)
                                                          : bones[above[turn->node]];
            float4 rotation =
                part_of(whole_turn(turn, skeleton, placements + instance, parent, bones[turn->node]), turn->weight);
            float3 pivot = matrix_origin(bones[turn->node]);
            for (uint node = turn->node; node < skeleton->node_count; node++) {
                uint ancestor = node;
                while (ancestor != NO_INDEX && ancestor > turn->node) {
                    ancestor = above[ancestor];
                }
                if (ancestor == turn->node) {
                    bones[node] = matrix_at(matrix_rotated(bones[node], rotation),
                                            pivot + rotate_by(rotation, matrix_origin(bones[node]) - pivot));
                }
            }
        }
    }
}
