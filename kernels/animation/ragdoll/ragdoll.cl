// The ragdoll pass: sets the driven bones' matrices, moves their descendants with them, and fades in and out.
//
// It has its own inertialisation, on final poses. A ragdoll's bones do not depend on the placement, which jumps to
// where the body lies when it gets up. So the topmost driven bones fade in world space.
#include "kernels/animation/matrix.cl"
#include "kernels/animation/ragdoll/tables.h"
#include "kernels/animation/tables.h"

// A bone that seems to move faster than this many m/s was teleported.
#define MAX_BONE_SPEED 60.0f

INLINE Matrix add_scaled(Matrix a, Matrix b, float weight) {
    return (Matrix){a.x + b.x * weight, a.y + b.y * weight, a.z + b.z * weight};
}

// Subtracting the origins first preserves precision far from the world's origin.
CPU_OUTLINE Matrix relative_to(Matrix frame, Matrix m) {
    return matrix_multiply(matrix_inverse(matrix_at(frame, 0)), matrix_at(m, matrix_origin(m) - matrix_origin(frame)));
}

// Extrapolates the bone's last two displayed poses by one tick.
INLINE Matrix extrapolate(const global RagdollBone *bone, float dt) {
    Matrix last = load_matrix(bone->last), earlier = load_matrix(bone->earlier);
    float3 move = matrix_origin(last) - matrix_origin(earlier);
    if (bone->frame == NO_INDEX && !(magnitude(move) <= MAX_BONE_SPEED * dt)) {
        return last;
    }
    return matrix_at(matrix_rotated(last, rotation_from_mrp(mrp_between(earlier, last))), matrix_origin(last) + move);
}

// The new source has no history, so the offset is measured on two consecutive ticks to get its velocity.
CPU_OUTLINE Matrix measure_offset(global RagdollBone *bone, Matrix source, float time, float dt) {
    Matrix shown = extrapolate(bone, dt);
    float3 rotation = mrp_between(source, shown), last_rotation = vload3(0, bone->rotation);
    // Past a half turn the shortest rotation flips. Use the shadow MRP instead, so that the velocity has no jump.
    if (dot(rotation, last_rotation) < -0.5f) {
        rotation /= -dot(rotation, rotation);
    }
    Matrix residual = add_scaled(matrix_rotated(shown, rotation_inverse(rotation_from_mrp(rotation))), source, -1);
    float rate = dt > 0 ? 1 / dt : 0;
    float3 rotation_rate = (rotation - last_rotation) * rate;
    vstore3(rotation_rate * (MAX_SWING / max(magnitude(rotation_rate) * time, MAX_SWING)), 0, bone->rotation_rate);
    vstore3((matrix_origin(residual) - matrix_origin(load_matrix(bone->residual))) * rate, 0, bone->velocity);
    vstore3(rotation, 0, bone->rotation);
    store_matrix(residual, bone->residual);
    return shown;
}

// Uses the same decay curves as fade.cl.
INLINE Matrix apply_offset(const global RagdollBone *bone, Matrix source, const global Ragdoll *ragdoll) {
    float remaining = ragdoll->left / ragdoll->time, squared = remaining * remaining;
    float weight = squared * (3 - 2 * remaining), velocity_weight = (ragdoll->time - ragdoll->left) * squared * squared;
    Matrix moved = add_scaled(source, load_matrix(bone->residual), weight);
    moved = matrix_at(moved, matrix_origin(moved) + vload3(0, bone->velocity) * velocity_weight);
    return matrix_rotated(moved, rotation_from_mrp(vload3(0, bone->rotation) * weight +
                                                   vload3(0, bone->rotation_rate) * velocity_weight));
}

// The node's world matrix with no fade.
INLINE Matrix find_target(const global RagdollBone *bones, uint node, uint parent, const global Matrix *driven) {
    Matrix animated = load_matrix(bones[node].animated);
    if (bones[node].driven != NO_INDEX) {
        return driven[bones[node].driven];
    }
    return parent == NO_INDEX ? animated
                              : matrix_multiply(load_matrix(bones[parent].target),
                                                relative_to(load_matrix(bones[parent].animated), animated));
}

INLINE void advance_ragdoll(global Ragdoll *ragdoll, bool is_driven, float dt) {
    if (ragdoll->measuring_ticks > 0) {
        ragdoll->measuring_ticks--;
    }
    if (ragdoll->measuring_ticks == 0) {
        ragdoll->left = max(ragdoll->left - dt, 0.0f);
    }
    if (is_driven != ragdoll->is_driven && ragdoll->has_played) {
        ragdoll->measuring_ticks = 2;
        ragdoll->left = ragdoll->time = is_driven ? RAGDOLL_FALL_TIME : RAGDOLL_RISE_TIME;
    }
    ragdoll->is_driven = is_driven;
}

KERNEL drive_bones(const global uint *halt, uint count, float dt, const global Instance *instances,
                   const global Skeleton *skeletons, const global uint *parents, const global PoseControl *controls,
                   const global Matrix *driven, global Ragdoll *ragdolls, global RagdollBone *ragdoll_bones,
                   global Matrix *worlds) {
    FOR_EACH (i, *halt ? 0 : count) {
        global Ragdoll *ragdoll = &ragdolls[i];
        Instance instance = instances[ragdoll->instance];
        if (!ragdoll->is_wanted) {
            continue;
        }
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        global RagdollBone *bones = ragdoll_bones + ragdoll->first_bone;
        global Matrix *matrices = worlds + instance.first_bone;
        advance_ragdoll(ragdoll, controls[ragdoll->instance].flags & POSE_RAGDOLL, dt);
        for (uint node = 0; node < skeleton->node_count; node++) {
            global RagdollBone *bone = &bones[node];
            Matrix target = matrices[node];
            if (ragdoll->is_driven) {
                store_matrix(target, bone->animated);
                matrices[node] = target = find_target(bones, node, parents[skeleton->first_parent + node], driven);
            }
            store_matrix(target, bone->target);
            Matrix shown =
                bone->frame == NO_INDEX ? target : relative_to(load_matrix(bones[bone->frame].target), target);
            if (ragdoll->left > 0) {
                shown = ragdoll->measuring_ticks ? measure_offset(bone, shown, ragdoll->time, dt)
                                                 : apply_offset(bone, shown, ragdoll);
                matrices[node] = bone->frame == NO_INDEX ? shown : matrix_multiply(matrices[bone->frame], shown);
            }
            store_matrix(ragdoll->has_played ? load_matrix(bone->last) : shown, bone->earlier);
            store_matrix(shown, bone->last);
        }
        ragdoll->has_played = 1;
    }
}
