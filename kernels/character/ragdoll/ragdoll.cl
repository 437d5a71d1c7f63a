// Poses a new ragdoll's bodies from the bones, and from then on poses the bones from the bodies.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/animation/types.h"
#include "kernels/character/controller/sweep.cl"
#include "kernels/character/ragdoll/hull_types.h"
#include "kernels/physics/joint/joint_twist.cl"

// The time constant, in seconds, with which a ragdoll's position follows a change in the ground's height.
#define GROUND_LAG 0.08f
// A ragdoll is still standing while its hips are above this fraction of their height, and within 45 degrees of upright.
#define STANDING_SHARE 0.75f
// Limbs keep this fraction of their animated velocity relative to the hips. With all of it, a runner does the splits.
#define LIMB_MOTION_KEPT 0.35f

// A hull's world frame, from its bone's matrix. In 2D this takes the closest rotation in the plane.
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

KERNEL place_limbs(uint count, const global RagdollStart *start, const global BoneHull *all_hulls,
                   const global Matrix *all_bones, global HullHistory *histories, global Pose *poses,
                   global Motion *motions) {
    const global HullCommand *hull_command = &start->hull_command;
    FOR_EACH (k, count) {
        const global BoneHull *hull = all_hulls + hull_command->first_hull + k;
        const global Matrix *bones = all_bones + hull_command->first_bone;
        global HullHistory *history = histories + hull_command->slot;
        global HullMotion *tracked = history->motions + k;
        Frame at = hull_frame(hull, bones);
        Matrix offset = matrix_at(bones[hull->node], matrix_origin(bones[hull->node]) - at.position);
        store_matrix(matrix_multiply(matrix_from_rotation(inverse_rotation(at.rotation), 1), offset),
                     tracked->node_to_hull);
        uint body = hull_command->bodies[k];
        vstore3(at.position, 0, poses[body].position);
        vstore4(rotation_mul(at.rotation, LOAD4(hull->principal_axes)), 0, poses[body].rotation);
        float3 relative = hull_command->has_history
                              ? LOAD3(tracked->velocity) - LOAD3(history->motions[HIPS_HULL].velocity)
                              : (float3)0;
        vstore3(LOAD3(start->velocity) + relative * LIMB_MOTION_KEPT, 0, motions[body].velocity);
        vstore3(hull_command->has_history ? LOAD3(tracked->spin) * LIMB_MOTION_KEPT : (float3)0, 0,
                motions[body].angular_velocity);
        if (k == HIPS_HULL) {
            vstore3(LOAD3(start->position) - at.position, 0, history->lag);
            history->has_fallen = 1;
        }
    }
}

// Clips bend bones that have no limb, and exceed the joint limits. This moves each joint's frame and widens its limits
// to fit the pose, or the solver would snap the limb back.
OUTLINE void fit_joint(global Joint *joint, Frame parent, Frame limb) {
    Frame own = FRAME_OF(joint->frame_a), child = frame_inv_mul(parent, frame_mul(limb, FRAME_OF(joint->frame_b)));
    float3 axis = axes_of(own.rotation).x, child_axis = axes_of(child.rotation).x;
    if (joint->kind == JOINT_HINGE) {
        own.rotation = renormalized(rotation_mul(rotation_between(axis, child_axis), own.rotation));
    } else if (joint->kind == JOINT_BALL) {
        joint->settings.cone = max(joint->settings.cone, atan2(norm(cross(axis, child_axis)), dot(axis, child_axis)));
    }
    float4 relative = rotation_mul(inverse_rotation(own.rotation), child.rotation);
    float twist = twist_angle(relative, &joint->settings);
    joint->settings.lower = min(joint->settings.lower, twist);
    joint->settings.upper = max(joint->settings.upper, twist);
    vstore3(child.position, 0, joint->frame_a.position);
    vstore4(own.rotation, 0, joint->frame_a.rotation);
}

KERNEL fit_joints_to_pose(uint count, const global RagdollStart *start, const global Pose *poses,
                          global Joint *joints) {
    FOR_EACH (k, count) {
        global Joint *joint = joints + start->joints[k + 1];
        fit_joint(joint, FRAME_OF(poses[joint->body_a]), FRAME_OF(poses[joint->body_b]));
    }
}

INLINE Frame limb_frame(const global BoneHull *hull, const global Pose *pose) {
    return frame(LOAD3(pose->position),
                 rotation_mul(LOAD4(pose->rotation), inverse_rotation(LOAD4(hull->principal_axes))));
}

INLINE Matrix node_to_hull(const global BoneHull *hull, const global HullHistory *history, uint k) {
    if (history->has_fallen) {
        return load_matrix(history->motions[k].node_to_hull);
    }
    Matrix standing = matrix_inverse(load_matrix(hull->hull_to_node));
    standing.z.w += hull->depth;
    return standing;
}

// A raycast from the hips, the local origin, down to the ground. Returns more than `reach` for a miss.
INLINE float depth_of_ground(Nearby *nearby, float reach) {
    Convex point = round_convex(0, 0);
    Hit best = {.measure = 2};
    CandidateSearch search;
    search_begin(&search, nearby, aabb(-UP * reach, 0));
    for (LISTED Candidate *candidate; (candidate = search_next(&search, nearby));) {
        if (!(shape_of_proxy(nearby, candidate->proxy)->flags & (SHAPE_LIMB | SHAPE_KINEMATIC_PROXY))) {
            keep_nearer_hit(&best, cast_at_piece(nearby, candidate, &point, 0, -UP * reach, 0));
        }
    }
    return best.measure * reach;
}

// A get-up clip starts with the head ahead of the hips when face down, and behind them when face up.
INLINE GetUpPose choose_get_up_pose(const Nearby *nearby, float3 spine, float3 front, float depth, float hip_height,
                                    bool is_grounded) {
    uint posture = !is_grounded                                            ? POSTURE_AIRBORNE
                   : spine.y > 0.7f && depth > STANDING_SHARE * hip_height ? POSTURE_UPRIGHT
                   : front.y < 0                                           ? POSTURE_FACE_DOWN
                                                                           : POSTURE_FACE_UP;
    float3 ahead = front * max(spine.y, 0.0f) - spine * sign_of(front.y) * (1 - max(spine.y, 0.0f));
    float3 feet = to_world(nearby, -UP * depth);
    return (GetUpPose){{feet.x, feet.y, feet.z}, atan2(ahead.x, ahead.z), posture};
}

// Runs after the mover, which leaves a ragdoll's position unchanged.
KERNEL follow_ragdolls(const global Tick *tick, uint count, MOVER_WORLD_PARAMETERS,
                       const global HullCommand *hull_commands, const global BoneHull *all_hulls,
                       const global MoverCommand *commands, global MoverRecord *records, global HullHistory *histories,
                       global HullRecord *hull_records, global Placement *placements, global Matrix *dictated,
                       global Candidate *candidate_lists) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global HullCommand *hull_command = hull_commands + i;
        if (!hull_command->bodies[HIPS_HULL]) {
            continue;
        }
        const global BoneHull *hulls = all_hulls + hull_command->first_hull;
        global HullHistory *history = histories + hull_command->slot;
        for (uint k = 0; k < hull_command->hull_count; k++) {
            dictated[hull_command->first_dictated + k] =
                matrix_multiply(matrix_of_frame(limb_frame(hulls + k, poses + hull_command->bodies[k])),
                                node_to_hull(hulls + k, history, k));
        }
        const global MoverCommand *command = commands + hull_command->slot;
        global MoverState *state = &records[hull_command->slot].state;
        Frame hips = limb_frame(hulls, poses + hull_command->bodies[HIPS_HULL]);
        Nearby nearby;
        nearby_begin(&nearby, MOVER_WORLD, command, hips.position, candidate_lists, hull_command->slot);
        float reach = 1.2f * max(hull_command->hip_height, state->shape.half_size[1]),
              depth = depth_of_ground(&nearby, reach);
        Axes own = axes_of(frame_inv_mul(nearby.frame, hips).rotation);
        hull_records[i].get_up_pose = choose_get_up_pose(&nearby, own.y, axes_mul(own, LOAD3(hull_command->front)),
                                                         depth <= reach ? depth : hull_command->hip_height,
                                                         hull_command->hip_height, depth <= reach);

        float3 lag = mix(LOAD3(hull_records[i].get_up_pose.position) - hips.position, LOAD3(history->lag),
                         exp(-tick->duration / GROUND_LAG));
        global Placement *placement = placements + command->fit.instance;
        vstore3(lag, 0, history->lag);
        vstore3(LOAD3(placement->position) - LOAD3(state->position) + hips.position + lag, 0, placement->position);
        vstore3(hips.position + lag, 0, state->position);
        vstore3(axes_inv_mul(nearby.axes, LOAD3(motions[hull_command->bodies[HIPS_HULL]].velocity)), 0,
                state->velocity);
    }
}
