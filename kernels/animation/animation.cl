// The pose kernels: advance, blend, adjust and compose. A CPU runs all four steps in one kernel, and a GPU in four.
#include "kernels/animation/advance.cl"
#include "kernels/animation/aim.cl"
#include "kernels/animation/blend.cl"
#include "kernels/animation/look_at.cl"
#include "kernels/animation/model_space.cl"
#include "kernels/animation/morph.cl"
#include "kernels/animation/warp.cl"

// Applies model-space actions, warping, aiming and look-at to an instance's local matrices.
INLINE void adjust_pose(const global Skeleton *skeleton, const global uint *parents, const global Real *baked,
                        const global Placement *placement, const global PoseControl *control, global Playback *playback,
                        global Matrix *locals, float dt) {
    float3 chest_rotation = vload3(0, playback->chest_rotation);
    if (skeleton->chest != NO_INDEX && (has_model_space_action(playback) || dot(chest_rotation, chest_rotation) > 0)) {
        hold_chest(skeleton, parents, baked, playback, locals, dt);
    }
    if (control->flags & POSE_WARPS) {
        warp_orientation(skeleton, parents, control->warp, locals);
    }
    if (skeleton->trunk.top != NO_INDEX && is_aiming(control, &playback->aim)) {
        aim_upper_body(skeleton, parents, placement, control, &playback->aim, locals, dt);
    }
    if (skeleton->head != NO_INDEX && (wants_aim(control) || playback->look_yaw != 0 || playback->look_pitch != 0)) {
        look_at_target(skeleton, parents, placement, control, playback, locals, dt);
    }
}

#if LANES > 1

INLINE void prefetch_range(const global void *start, uint size) {
    for (uint line = 0; line < size; line += 64) {
        fetch_early((const global char *)start + line);
    }
}

// Local to world matrices. It is matrix_multiply with the top two rows in one float8, and it keeps the previous bone's
// result in registers, since that is usually the parent.
INLINE void compose_in_place(Matrix root, const global uint *parents, uint node_count, global Matrix *worlds) {
    float8 upper = (float8)(root.x, root.y);
    float4 lower = root.z;
    for (uint node = 0; node < node_count; node++) {
        uint parent = parents[node];
        if (parent != node - 1) {
            upper = parent == NO_INDEX ? (float8)(root.x, root.y) : (float8)(worlds[parent].x, worlds[parent].y);
            lower = parent == NO_INDEX ? root.z : worlds[parent].z;
        }
        Matrix local_matrix = worlds[node];
        upper = upper.s00004444 * local_matrix.x.s01230123 + upper.s11115555 * local_matrix.y.s01230123 +
                upper.s22226666 * local_matrix.z.s01230123 + (float8)(0, 0, 0, upper.s3, 0, 0, 0, upper.s7);
        lower = row_times(lower, local_matrix);
        worlds[node] = (Matrix){upper.lo, upper.hi, lower};
    }
}

// One core runs every step for an instance, while its matrices are in the L1 cache.
KERNEL pose_instances(const global uint *halt, uint count, float dt, const global Instance *instances,
                      const global Skeleton *skeletons, const global uint *parents, const global BakedClip *clips,
                      const global float *times, const global Real *baked, const global PoseControl *controls,
                      const global Placement *placements, global Playback *playbacks, global Real *fades,
                      global Matrix *worlds) {
    FOR_EACH (i, *halt ? 0 : count) {
        Instance instance = instances[i];
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        const global uint *own_parents = parents + skeleton->first_parent;
        global Matrix *bones = worlds + instance.first_bone;
        // Prefetch the next instance: a crowd's state is far larger than the caches.
        prefetch_range(playbacks + i + 1, __builtin_offsetof(Playback, aim.goal));
        prefetch_range(controls + i + 1, __builtin_offsetof(PoseControl, side));
        fetch_early(placements + i + 1);
        advance_playback(skeleton, clips, times, &controls[i], &playbacks[i], dt);
        global Real *instance_fades = fades + (size_t)instance.first_group * FADE_ROWS;
        prefetch_range(instance_fades, playbacks[i].is_fading ? skeleton->group_count * FADE_ROWS * sizeof(Real) : 0);
        for (uint column = 0; column < skeleton->group_count; column++) {
            blend_group(skeleton, baked, &playbacks[i], column, instance_fades, (global float4 *)bones, dt);
        }
        adjust_pose(skeleton, own_parents, baked, &placements[i], &controls[i], &playbacks[i], bones, dt);
        compose_in_place(model_to_world(skeleton, &placements[i]), own_parents, skeleton->node_count, bones);
    }
}

#else

// On a GPU, per-bone steps get one work-item per bone. With one lane, a lane group is a single bone.
KERNEL advance_playbacks(const global uint *halt, uint count, float dt, const global Instance *instances,
                         const global Skeleton *skeletons, const global BakedClip *clips, const global float *times,
                         const global PoseControl *controls, global Playback *playbacks) {
    FOR_EACH (i, *halt ? 0 : count) {
        advance_playback(&skeletons[instances[i].skeleton], clips, times, &controls[i], &playbacks[i], dt);
    }
}

KERNEL blend_bones(const global uint *halt, uint bone_count, float dt, const global uint *owners,
                   const global Instance *instances, const global Skeleton *skeletons, const global Real *baked,
                   const global Playback *playbacks, global Real *fades, global Matrix *locals) {
    FOR_EACH (bone, *halt ? 0 : bone_count) {
        Instance instance = instances[owners[bone]];
        blend_group(&skeletons[instance.skeleton], baked, &playbacks[owners[bone]], bone - instance.first_bone,
                    fades + (size_t)instance.first_group * FADE_ROWS, (global float4 *)(locals + instance.first_bone),
                    dt);
    }
}

KERNEL adjust_poses(const global uint *halt, uint count, float dt, const global Instance *instances,
                    const global Skeleton *skeletons, const global uint *parents, const global Real *baked,
                    const global PoseControl *controls, const global Placement *placements, global Playback *playbacks,
                    global Matrix *locals) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global Skeleton *skeleton = &skeletons[instances[i].skeleton];
        adjust_pose(skeleton, parents + skeleton->first_parent, baked, &placements[i], &controls[i], &playbacks[i],
                    locals + instances[i].first_bone, dt);
    }
}

// Each bone multiplies out its own chain of ancestors, so no work-item waits for another. Neighbours share those reads.
KERNEL compose_bones(const global uint *halt, uint bone_count, const global uint *owners,
                     const global Instance *instances, const global Skeleton *skeletons, const global uint *parents,
                     const global Placement *placements, const global Matrix *locals, global Matrix *worlds) {
    FOR_EACH (bone, *halt ? 0 : bone_count) {
        Instance instance = instances[owners[bone]];
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        Matrix chain =
            compose_chain(locals + instance.first_bone, parents + skeleton->first_parent, bone - instance.first_bone);
        worlds[bone] = matrix_multiply(model_to_world(skeleton, &placements[owners[bone]]), chain);
    }
}

#endif
