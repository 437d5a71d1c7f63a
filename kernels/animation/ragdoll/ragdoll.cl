// Once an instance that may be a ragdoll: puts dictated bones in their places, carries the others along, and fades.
//
// It keeps fades of its own, on finished poses. A ragdoll's bones owe nothing to the placement, which jumps to where
// the body lies when it gets up, so the topmost of them fade in world space.
#include "kernels/animation/matrix.cl"
#include "kernels/animation/ragdoll/tables.h"
#include "kernels/animation/tables.h"

// A bone that seems to move faster than this many m/s was teleported.
#define FASTEST_BONE 60.0f
// The most turning velocity times blend time that a fade keeps, as in fade.cl.
#define MAX_SWING 3.0f

INLINE Matrix add_scaled(Matrix a, Matrix b, float share) {
    Matrix sum = {a.x + b.x * share, a.y + b.y * share, a.z + b.z * share};
    return sum;
}

// Origins are subtracted first, which keeps the precision far from the world's.
OUTLINE Matrix relative_to(Matrix frame, Matrix m) {
    return matrix_multiply(matrix_inverse(matrix_at(frame, 0)), matrix_at(m, matrix_origin(m) - matrix_origin(frame)));
}

// Where the bone would be if it carried on as it was moving.
INLINE Matrix coast(const global RagdollBone *bone, float dt) {
    Matrix last = load_matrix(bone->shown[0]), earlier = load_matrix(bone->shown[1]);
    float3 move = matrix_origin(last) - matrix_origin(earlier);
    if (bone->frame == NO_INDEX && !(size_of(move) <= FASTEST_BONE * dt)) {
        return last;
    }
    return matrix_at(matrix_turned(last, rotation_from_turn(turn_between(earlier, last))), matrix_origin(last) + move);
}

// The new source has no past, so the offset is measured on two ticks running, which gives its velocity.
OUTLINE Matrix measure_offset(global RagdollBone *bone, Matrix source, float time, float dt) {
    Matrix shown = coast(bone, dt);
    float3 turn = turn_between(source, shown), last_turn = vload3(0, bone->turn);
    // Past a half turn the shorter way round changes sides, but the velocity must not see that.
    if (dot(turn, last_turn) < -0.5f) {
        turn /= -dot(turn, turn);
    }
    Matrix rest = add_scaled(matrix_turned(shown, rotation_inverse(rotation_from_turn(turn))), source, -1);
    float rate = dt > 0 ? 1 / dt : 0;
    float3 spin = (turn - last_turn) * rate;
    vstore3(spin * (MAX_SWING / max(size_of(spin) * time, MAX_SWING)), 0, bone->spin);
    vstore3((matrix_origin(rest) - matrix_origin(load_matrix(bone->rest))) * rate, 0, bone->velocity);
    vstore3(turn, 0, bone->turn);
    store_matrix(rest, bone->rest);
    return shown;
}

// The curves are those of fade.cl.
INLINE Matrix apply_offset(const global RagdollBone *bone, Matrix source, const global Ragdoll *ragdoll) {
    float to_go = ragdoll->left / ragdoll->time, squared = to_go * to_go;
    float share = squared * (3 - 2 * to_go), carried = (ragdoll->time - ragdoll->left) * squared * squared;
    Matrix moved = add_scaled(source, load_matrix(bone->rest), share);
    moved = matrix_at(moved, matrix_origin(moved) + vload3(0, bone->velocity) * carried);
    return matrix_turned(moved, rotation_from_turn(vload3(0, bone->turn) * share + vload3(0, bone->spin) * carried));
}

// The node's world matrix with no fade.
INLINE Matrix find_target(const global RagdollBone *bones, uint node, uint parent, const global Matrix *dictated) {
    Matrix animated = load_matrix(bones[node].animated);
    if (bones[node].dictated != NO_INDEX) {
        return dictated[bones[node].dictated];
    }
    return parent == NO_INDEX ? animated
                              : matrix_multiply(load_matrix(bones[parent].target),
                                                relative_to(load_matrix(bones[parent].animated), animated));
}

INLINE void advance_ragdoll(global Ragdoll *ragdoll, bool is_dictated, float dt) {
    if (ragdoll->coasting > 0) {
        ragdoll->coasting--;
    }
    if (ragdoll->coasting == 0) {
        ragdoll->left = max(ragdoll->left - dt, 0.0f);
    }
    if (is_dictated != ragdoll->is_dictated && ragdoll->has_played) {
        ragdoll->coasting = 2;
        ragdoll->left = ragdoll->time = is_dictated ? RAGDOLL_FALL_TIME : RAGDOLL_RISE_TIME;
    }
    ragdoll->is_dictated = is_dictated;
}

KERNEL dictate_bones(const global uint *halt, uint count, float dt, const global Instance *instances,
                     const global Skeleton *skeletons, const global uint *all_parents,
                     const global PoseControl *controls, const global Matrix *dictated, global Ragdoll *ragdolls,
                     global RagdollBone *all_bones, global Matrix *all_joints) {
    FOR_EACH (i, *halt ? 0 : count) {
        global Ragdoll *ragdoll = &ragdolls[i];
        Instance instance = instances[ragdoll->instance];
        if (instance.is_removed || !ragdoll->is_wanted) {
            continue;
        }
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        global RagdollBone *bones = all_bones + ragdoll->first_bone;
        global Matrix *joints = all_joints + instance.first_joint;
        advance_ragdoll(ragdoll, controls[ragdoll->instance].flags & POSE_RAGDOLL, dt);
        for (uint node = 0; node < skeleton->node_count; node++) {
            global RagdollBone *bone = &bones[node];
            Matrix target = joints[node];
            if (ragdoll->is_dictated) {
                store_matrix(target, bone->animated);
                joints[node] = target = find_target(bones, node, all_parents[skeleton->first_parent + node], dictated);
            }
            store_matrix(target, bone->target);
            Matrix shown =
                bone->frame == NO_INDEX ? target : relative_to(load_matrix(bones[bone->frame].target), target);
            if (ragdoll->left > 0) {
                shown = ragdoll->coasting ? measure_offset(bone, shown, ragdoll->time, dt)
                                          : apply_offset(bone, shown, ragdoll);
                joints[node] = bone->frame == NO_INDEX ? shown : matrix_multiply(joints[bone->frame], shown);
            }
            store_matrix(ragdoll->has_played ? load_matrix(bone->shown[0]) : shown, bone->shown[1]);
            store_matrix(shown, bone->shown[0]);
        }
        ragdoll->has_played = 1;
    }
}
