// Once an instance: turns its matrices from parent space into world space, in place, with look-at on the way.
#pragma once

#include "kernels/animation/look.cl"

INLINE Matrix compose_chain(const global Matrix *locals, const global uint *parents, Matrix root, uint node) {
    Matrix chain = locals[node];
    for (node = parents[node]; node != NO_INDEX; node = parents[node]) {
        chain = matrix_multiply(locals[node], chain);
    }
    return matrix_multiply(root, chain);
}

INLINE bool wants_aim(const global PoseControl *control) {
    uint flags = 0;
    for (uint layer = 0; layer < LAYER_COUNT; layer++) {
        flags |= control->slots[layer].flags;
    }
    return flags & SLOT_AIMS;
}

KERNEL compose_joints(const global uint *halt, uint count, float dt, const global Instance *instances,
                      const global Skeleton *skeletons, const global uint *all_parents,
                      const global PoseControl *controls, const global Placement *placements,
                      global Playback *playbacks, global Matrix *all_joints) {
    if (*halt) {
        return;
    }
    FOR_EACH (i, count) {
        const global Skeleton *skeleton = &skeletons[instances[i].skeleton];
        const global uint *parents = all_parents + skeleton->first_parent;
        global Matrix *joints = all_joints + instances[i].first_joint;
        Matrix root = matrix_from_placement(&placements[i]);

        uint neck = NO_INDEX, head = NO_INDEX;
        LookTurns turns = {(float4)0, (float4)0};
        bool aims = wants_aim(&controls[i]);
        if (skeleton->head != NO_INDEX && (aims || playbacks[i].look_yaw != 0 || playbacks[i].look_pitch != 0)) {
            neck = skeleton->neck;
            head = skeleton->head;
            Matrix posed_head = compose_chain(joints, parents, root, head);
            turns = look_advance(skeleton, &placements[i], &controls[i], aims, posed_head, &playbacks[i], dt);
        }

        for (uint node = 0, node_count = skeleton->node_count; node < node_count; node++) {
            Matrix parent = root;
            if (parents[node] != NO_INDEX) {
                parent = joints[parents[node]];
            }
            Matrix world = matrix_multiply(parent, joints[node]);
            if (node == neck || node == head) {
                Matrix turn = matrix_from_rotation(node == neck ? turns.neck : turns.head, 1);
                world = matrix_at(matrix_multiply(turn, world), matrix_origin(world));
            }
            joints[node] = world;
        }
    }
}
