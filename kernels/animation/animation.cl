// The pose pipeline: advance, blend, adjust and compose. The steps are the same on every device; their grouping is not.
#include "kernels/animation/advance.cl"
#include "kernels/animation/blend.cl"
#include "kernels/animation/look.cl"
#include "kernels/animation/steady.cl"

// Once an instance, on matrices that are still relative to their parents.
INLINE void adjust_pose(const global Skeleton *skeleton, const global uint *parents, const global Real *baked,
                        const global Placement *placement, const global PoseControl *control, global Playback *playback,
                        global Matrix *locals, float dt) {
    float3 steady_turn = vload3(0, playback->steady_turn);
    if (skeleton->chest != NO_INDEX && (wants_steady_chest(playback) || dot(steady_turn, steady_turn) > 0)) {
        steady_chest(skeleton, parents, baked, playback, locals, dt);
    }
    if (skeleton->head != NO_INDEX && (wants_aim(control) || playback->look_yaw != 0 || playback->look_pitch != 0)) {
        look_at_target(skeleton, parents, placement, control, playback, locals, dt);
    }
}

#if LANES > 1

INLINE void fetch_all_early(const global void *start, uint size) {
    for (uint line = 0; line < size; line += 64) {
        fetch_early((const global char *)start + line);
    }
}

// As matrix_multiply does it, but with the upper two rows in one vector, and a chain's last link kept in registers.
INLINE void compose_in_place(Matrix root, const global uint *parents, uint node_count, global Matrix *joints) {
    float8 upper = (float8)(root.x, root.y);
    float4 lower = root.z;
    for (uint node = 0; node < node_count; node++) {
        uint parent = parents[node];
        if (parent != node - 1) {
            upper = parent == NO_INDEX ? (float8)(root.x, root.y) : (float8)(joints[parent].x, joints[parent].y);
            lower = parent == NO_INDEX ? root.z : joints[parent].z;
        }
        Matrix own = joints[node];
        upper = upper.s00004444 * own.x.s01230123 + upper.s11115555 * own.y.s01230123 +
                upper.s22226666 * own.z.s01230123 + (float8)(0, 0, 0, upper.s3, 0, 0, 0, upper.s7);
        lower = row_times(lower, own);
        joints[node] = (Matrix){upper.lo, upper.hi, lower};
    }
}

// A core takes an instance through every step while its matrices are in the nearest cache.
KERNEL pose_instances(const global uint *halt, uint count, float dt, const global Instance *instances,
                      const global Skeleton *skeletons, const global uint *all_parents, const global BakedClip *clips,
                      const global float *times, const global Real *baked, const global PoseControl *controls,
                      const global Placement *placements, global Playback *playbacks, global Real *fades,
                      global Matrix *all_joints) {
    FOR_EACH (i, *halt ? 0 : count) {
        Instance instance = instances[i];
        if (instance.is_removed) {
            continue;
        }
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        const global uint *parents = all_parents + skeleton->first_parent;
        global Matrix *joints = all_joints + instance.first_joint;
        // A crowd's state is far bigger than the caches.
        fetch_all_early(playbacks + i + 1, sizeof(Playback));
        fetch_all_early(controls + i + 1, sizeof(PoseControl));
        fetch_early(placements + i + 1);
        advance_playback(skeleton, clips, times, &controls[i], &playbacks[i], dt);
        global Real *own_fades = fades + (size_t)instance.first_group * FADE_ROWS;
        fetch_all_early(own_fades, playbacks[i].is_fading ? skeleton->group_count * FADE_ROWS * sizeof(Real) : 0);
        for (uint column = 0; column < skeleton->group_count; column++) {
            blend_group(skeleton, baked, &playbacks[i], column, own_fades, (global float4 *)joints, dt);
        }
        adjust_pose(skeleton, parents, baked, &placements[i], &controls[i], &playbacks[i], joints, dt);
        compose_in_place(model_to_world(skeleton, &placements[i]), parents, skeleton->node_count, joints);
    }
}

#else

// A GPU gives each bone a work-item wherever there is work for each bone. With one lane, a group is a joint.
KERNEL advance_playbacks(const global uint *halt, uint count, float dt, const global Instance *instances,
                         const global Skeleton *skeletons, const global BakedClip *clips, const global float *times,
                         const global PoseControl *controls, global Playback *playbacks) {
    FOR_EACH (i, *halt ? 0 : count) {
        if (!instances[i].is_removed) {
            advance_playback(&skeletons[instances[i].skeleton], clips, times, &controls[i], &playbacks[i], dt);
        }
    }
}

KERNEL blend_bones(const global uint *halt, uint joint_count, float dt, const global uint *owners,
                   const global Instance *instances, const global Skeleton *skeletons, const global Real *baked,
                   const global Playback *playbacks, global Real *fades, global Matrix *locals) {
    FOR_EACH (joint, *halt ? 0 : joint_count) {
        Instance instance = instances[owners[joint]];
        if (!instance.is_removed) {
            blend_group(&skeletons[instance.skeleton], baked, &playbacks[owners[joint]], joint - instance.first_joint,
                        fades + (size_t)instance.first_group * FADE_ROWS,
                        (global float4 *)(locals + instance.first_joint), dt);
        }
    }
}

KERNEL adjust_poses(const global uint *halt, uint count, float dt, const global Instance *instances,
                    const global Skeleton *skeletons, const global uint *parents, const global Real *baked,
                    const global PoseControl *controls, const global Placement *placements, global Playback *playbacks,
                    global Matrix *locals) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global Skeleton *skeleton = &skeletons[instances[i].skeleton];
        if (!instances[i].is_removed) {
            adjust_pose(skeleton, parents + skeleton->first_parent, baked, &placements[i], &controls[i], &playbacks[i],
                        locals + instances[i].first_joint, dt);
        }
    }
}

// Each joint multiplies its own ancestors, which its neighbours are reading too, so that none waits for another.
KERNEL compose_joints(const global uint *halt, uint joint_count, const global uint *owners,
                      const global Instance *instances, const global Skeleton *skeletons, const global uint *parents,
                      const global Placement *placements, const global Matrix *locals, global Matrix *joints) {
    FOR_EACH (joint, *halt ? 0 : joint_count) {
        Instance instance = instances[owners[joint]];
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        if (!instance.is_removed) {
            Matrix chain = compose_chain(locals + instance.first_joint, parents + skeleton->first_parent,
                                         joint - instance.first_joint);
            joints[joint] = matrix_multiply(model_to_world(skeleton, &placements[owners[joint]]), chain);
        }
    }
}

#endif
