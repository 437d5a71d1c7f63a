// A ragdoll's bodies take their first poses from its bones, and from then on its bones follow them.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/controller/sweep.cl"
#include "kernels/character/ragdoll/hull_frame.cl"
#include "kernels/physics/joint/joint_twist.cl"

// Its position makes up most of a jump in the ground below it in this many seconds.
#define GROUND_LAG 0.08f
// It is still on its feet while its hips are above this share of their height, and within 45 degrees of upright.
#define STANDING_SHARE 0.75f
// Limbs keep this share of their swing. With all of it, a runner does the splits.
#define SWING_KEPT 0.35f

KERNEL drop_limbs(uint count, const global Collapse *collapse, const global BoneHull *all_hulls,
                  const global Matrix *all_joints, global HullMemory *memories, global Pose *poses,
                  global Motion *motions) {
    const global HullCommand *order = &collapse->order;
    FOR_EACH (k, count) {
        const global BoneHull *hull = all_hulls + order->first_hull + k;
        const global Matrix *joints = all_joints + order->first_joint;
        global HullMemory *memory = memories + order->place;
        global HullTrack *track = memory->tracks + k;
        Frame at = hull_frame(hull, joints);
        Matrix offset = matrix_at(joints[hull->node], matrix_origin(joints[hull->node]) - at.position);
        store_matrix(matrix_multiply(matrix_from_rotation(inverse_rotation(at.rotation), 1), offset),
                     track->node_in_frame);
        uint body = order->bodies[k];
        vstore3(at.position, 0, poses[body].position);
        vstore4(combine_rotations(at.rotation, LOAD4(hull->principal)), 0, poses[body].rotation);
        float3 swing = order->has_past ? LOAD3(track->velocity) - LOAD3(memory->tracks->velocity) : (float3)0;
        vstore3(LOAD3(collapse->velocity) + swing * SWING_KEPT, 0, motions[body].velocity);
        vstore3(order->has_past ? LOAD3(track->spin) * SWING_KEPT : (float3)0, 0, motions[body].angular_velocity);
        if (k == 0) {
            vstore3(LOAD3(collapse->position) - at.position, 0, memory->lag);
            memory->has_fallen = 1;
        }
    }
}

// Clips bend bones that have no limb, and go past limits. Each joint gives way to that, or it would snap its limb back.
KERNEL ease_joints(uint count, const global Collapse *collapse, const global Pose *poses, global Joint *joints) {
    FOR_EACH (k, count) {
        global Joint *joint = joints + collapse->joints[k + 1];
        Frame parent = FRAME_OF(poses[joint->body_a]), own = FRAME_OF(joint->frame_a);
        Frame child = frame_inner(parent, frame_outer(FRAME_OF(poses[joint->body_b]), FRAME_OF(joint->frame_b)));
        float3 axis = axes_of(own.rotation).x, child_axis = axes_of(child.rotation).x;
        if (joint->kind == JOINT_HINGE) {
            own.rotation = combine_rotations(rotation_between(axis, child_axis), own.rotation);
        } else {
            joint->settings.cone =
                max(joint->settings.cone, atan2(norm(cross(axis, child_axis)), dot(axis, child_axis)));
        }
        float4 relative = combine_rotations(inverse_rotation(own.rotation), child.rotation);
        float twist = twist_angle(relative, &joint->settings);
        joint->settings.lower = min(joint->settings.lower, twist);
        joint->settings.upper = max(joint->settings.upper, twist);
        vstore3(child.position, 0, joint->frame_a.position);
        vstore4(own.rotation, 0, joint->frame_a.rotation);
    }
}

INLINE Frame limb_frame(const global BoneHull *hull, const global Pose *pose) {
    return frame(LOAD3(pose->position),
                 combine_rotations(LOAD4(pose->rotation), inverse_rotation(LOAD4(hull->principal))));
}

INLINE Matrix node_in_frame(const global BoneHull *hull, const global HullMemory *memory, uint k) {
    if (memory->has_fallen) {
        return load_matrix(memory->tracks[k].node_in_frame);
    }
    Matrix standing = matrix_inverse(load_matrix(hull->into_node));
    standing.z.w += hull->depth;
    return standing;
}

// How far it is down to something that could be stood on, or more than `reach`. The origin is at the hips.
INLINE float depth_of_ground(Nearby *nearby, float reach) {
    Convex point = round_convex(0, 0);
    Hit best = {.measure = 2};
    Search search;
    search_begin(&search, nearby, bounds(-UP * reach, 0));
    for (Cached *cached; (cached = search_next(&search, nearby));) {
        if (!(shape_of_proxy(nearby, cached->proxy)->flags & (SHAPE_LIMB | SHAPE_KINEMATIC_PROXY))) {
            keep_if_first(&best, cast_at_piece(nearby, cached, &point, 0, -UP * reach, 0));
        }
    }
    return best.measure * reach;
}

// A get-up starts with the head ahead of the hips from the front, and behind them from the back.
INLINE Lying describe_lying(const Nearby *nearby, float3 spine, float3 front, float depth, float hip_height,
                            bool is_grounded) {
    uint posture = !is_grounded                                            ? LIES_ON_NOTHING
                   : spine.y > 0.7f && depth > STANDING_SHARE * hip_height ? LIES_UPRIGHT
                   : front.y < 0                                           ? LIES_FACE_DOWN
                                                                           : LIES_FACE_UP;
    float3 ahead = front * max(spine.y, 0.0f) - spine * sign_of(front.y) * (1 - max(spine.y, 0.0f));
    float3 feet = to_world(nearby, -UP * depth);
    return (Lying){{feet.x, feet.y, feet.z}, atan2(ahead.x, ahead.z), posture};
}

// It comes after the mover, which has left a ragdoll where it was.
KERNEL follow_ragdolls(const global Tick *tick, uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS,
                       const global HullCommand *orders, const global BoneHull *all_hulls,
                       const global MoverCommand *commands, global MoverRecord *records, global HullMemory *memories,
                       global HullRecord *results, global Placement *placements, global Matrix *dictated) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global HullCommand *order = orders + i;
        if (!order->bodies[0]) {
            continue;
        }
        const global BoneHull *hulls = all_hulls + order->first_hull;
        global HullMemory *memory = memories + order->place;
        for (uint k = 0; k < order->hull_count; k++) {
            dictated[order->first_dictated + k] = matrix_multiply(
                matrix_of_frame(limb_frame(hulls + k, poses + order->bodies[k])), node_in_frame(hulls + k, memory, k));
        }
        const global MoverCommand *command = commands + order->place;
        global MoverState *state = &records[order->place].state;
        Frame hips = limb_frame(hulls, poses + order->bodies[0]);
        Nearby nearby;
        nearby_begin(&nearby, (CollisionWorld)COLLISION_WORLD, (Filters)FILTERS, command, hips.position);
        float reach = 1.2f * max(order->hip_height, state->stature.half_size[1]),
              depth = depth_of_ground(&nearby, reach);
        Axes own = axes_of(frame_inner(nearby.frame, hips).rotation);
        results[i].lying =
            describe_lying(&nearby, own.y, axes_outer(own, LOAD3(order->front)),
                           depth <= reach ? depth : order->hip_height, order->hip_height, depth <= reach);

        float3 lag = mix(LOAD3(results[i].lying.position) - hips.position, LOAD3(memory->lag),
                         exp(-tick->duration / GROUND_LAG));
        global Placement *placement = placements + command->fit.instance;
        vstore3(lag, 0, memory->lag);
        vstore3(LOAD3(placement->position) - LOAD3(state->position) + hips.position + lag, 0, placement->position);
        vstore3(hips.position + lag, 0, state->position);
        vstore3(axes_inner(nearby.axes, LOAD3(motions[order->bodies[0]].velocity)), 0, state->velocity);
    }
}
