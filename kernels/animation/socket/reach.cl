// Two-bone IK for an arm that may be sent far from where its clip has it. solve_two_bone keeps the clip's bend, which
// suits a correction; here the elbow goes over to a pole vector as the move grows.
#pragma once

#include "kernels/animation/ik/two_bone.cl"

// The fraction of an arm's length by which its tip must move for the pole alone to place the elbow.
#define FULL_MOVE 0.5f
// An elbow that is caught between two sides keeps at least this share of its offset before the bones compress.
#define LEAST_SIDE 0.6f

// Rolls the upper arm about itself, until the side on which it bends faces `out`. The angle follows the sine of the
// error, so it cannot flip.
INLINE float4 roll_towards(float4 rotation, float3 bone, float3 bend, float3 out, float weight) {
    float3 axis = unit(bone);
    for (int pass = 0; pass < 2; pass++) {
        float error = dot(cross(rotate_by(rotation, bend), out), axis);
        rotation = rotation_multiply(rotation_from_mrp(axis * (0.25f * weight * error)), rotation);
    }
    return rotation;
}

// Fills the deltas that move `tip`, a point that is carried by the forearm, by `way`, or as near as it reaches. The
// hand takes the share `turning` of the forearm's turn.
CPU_OUTLINE void reach_arm(const IkContext *ik, const global Limb *arm, float3 tip, float3 way, float3 pole,
                           float turning, BoneDelta *deltas) {
    float3 base = bone_position(ik, arm->nodes[LIMB_UPPER]), elbow = bone_position(ik, arm->nodes[LIMB_LOWER]) - base;
    float3 wrist = bone_position(ik, arm->nodes[LIMB_END]) - base, end = tip - base, goal = end + way;
    float upper = magnitude(elbow), lower = magnitude(end - elbow), length = upper + lower;
    float share = min(magnitude(way) / max(FULL_MOVE * length, FLT_MIN), 1.0f);
    // A goal at the shoulder would have no direction, so it is kept ahead of that.
    float3 axis = unit(goal + ik->axes.forward * (2 * share * max(MIN_REACH * length - magnitude(goal), 0.0f)));
    float reach = max(soft_distance(magnitude(goal), magnitude(end), length),
                      min(magnitude(end), max(fabs(upper - lower) + 0.1f * length, MIN_REACH * length)));
    float along = clamp((upper * upper - lower * lower + reach * reach) / max(2 * reach, FLT_MIN), -upper, upper);
    float away = sqrt(max(upper * upper - along * along, 0.0f));

    float3 own = project_on_plane(elbow, unit(end)), side = project_on_plane(pole, axis);
    float3 out = mix(project_on_plane(own, axis), side * (away / max(magnitude(side), LEAST_SIDE)), share);
    float3 bend =
        project_on_plane(unit(matrix_direction(ik->worlds[arm->nodes[LIMB_UPPER]], vload3(0, arm->bend))), unit(elbow));
    out += project_on_plane(bend, axis) * ((1 - share) * max(away - magnitude(own), 0.0f));
    out *= away / max(magnitude(out), LEAST_SIDE * away + FLT_MIN);
    float3 bent = axis * along + out;

    float4 first = roll_towards(rotation_between(elbow, bent), bent, bend, out / max(away, BEND_BIAS * length), share);
    float4 second = rotation_multiply(rotation_between(rotate_by(first, end - elbow), axis * reach - bent), first);
    deltas[LIMB_UPPER] = (BoneDelta){first, base, 0};
    deltas[LIMB_LOWER] = (BoneDelta){second, base + elbow, bent - elbow};
    deltas[LIMB_END] = (BoneDelta){rotation_from_mrp(second.xyz * (turning / max(1 + second.w, 0.1f))), base + wrist,
                                   bent + rotate_by(second, wrist - elbow) - wrist};
}
