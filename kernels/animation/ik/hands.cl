// Hand IK: a free hand rests on a wall beside or ahead of its shoulder.
#pragma once

#include "kernels/animation/ik/two_bone.cl"

#define WALL_RANGE 0.5f    // metres from the shoulder, unless the arm is shorter
#define MAX_WALL_TILT 0.6f // the largest vertical component that a wall's normal may have
// Fractions of an arm's length.
#define HAND_BELOW 0.2f
#define HAND_AHEAD 0.3f
#define HAND_THICKNESS 0.07f
#define MIN_HAND_DISTANCE 0.45f // from the shoulder; on a nearer wall the hand slides down
// Rates, in 1/s.
#define RAISE_RATE 12.0f
#define SLIDE_RATE 15.0f

INLINE void probe_walls(const IkContext *ik, const global Limb *arm, global LimbProbe *probes) {
    Axes axes = ik->axes;
    float length = arm->length * ik->scale, range = min(WALL_RANGE, 1.1f * length);
    float3 origin = bone_position(ik, arm->nodes[LIMB_UPPER]) - axes.up * (HAND_BELOW * length);
    aim_probe(&probes[0], origin + axes.forward * (HAND_AHEAD * length), axes.left * arm->side, range);
    aim_probe(&probes[1], origin, axes.forward, range);
}

INLINE float3 to_axes(Axes axes, float3 v) {
    return (float3)(dot(v, axes.left), dot(v, axes.up), dot(v, axes.forward));
}

INLINE float3 from_axes(Axes axes, float3 v) {
    return axes.left * v.x + axes.up * v.y + axes.forward * v.z;
}

// The hand's target is stored in the character's frame, so that it slides along the wall with no lag.
CPU_OUTLINE void follow_wall(const IkContext *ik, const global Limb *arm, global Hand *hand,
                             const global LimbProbe *probes) {
    // An index, because Intel's GPU compiler overflows its own stack if this loop chooses a pointer.
    uint chosen = NO_INDEX;
    for (uint i = 0; i < PROBES_PER_LIMB; i++) {
        if (probe_hit(probes + i) && fabs(dot(vload3(0, probes[i].normal), ik->axes.up)) < MAX_WALL_TILT &&
            (chosen == NO_INDEX || probes[i].distance < probes[chosen].distance)) {
            chosen = i;
        }
    }
    if (chosen != NO_INDEX) {
        const global LimbProbe *nearest = probes + chosen;
        float length = arm->length * ik->scale, kept = hand->weight.value > 0 ? decay(SLIDE_RATE * ik->dt) : 0;
        float3 normal = vload3(0, nearest->normal), target = probe_point(nearest) + normal * (HAND_THICKNESS * length);
        target -= project_on_plane(ik->axes.up, normal) * max(MIN_HAND_DISTANCE * length - nearest->distance, 0.0f);
        vstore3(mix(to_axes(ik->axes, target - ik->position), vload3(0, hand->target), kept), 0, hand->target);
        vstore3(mix(to_axes(ik->axes, normal), vload3(0, hand->normal), kept), 0, hand->normal);
    }
    hand->weight = spring_towards(hand->weight, chosen != NO_INDEX, RAISE_RATE, ik->dt);
}

// Swivels the arm about the line from shoulder to wrist, because the clip's own bend would put the elbow in the wall.
INLINE void lower_elbow(const IkContext *ik, float3 normal, float weight, BoneDelta *deltas) {
    float3 shoulder = deltas[LIMB_UPPER].pivot, elbow = deltas[LIMB_LOWER].pivot + deltas[LIMB_LOWER].shift - shoulder;
    float3 axis = unit(deltas[LIMB_END].pivot + deltas[LIMB_END].shift - shoulder), out = project_on_plane(elbow, axis);
    out /= max(magnitude(out), NEARLY_STRAIGHT * magnitude(elbow) + FLT_MIN);
    float3 wanted = project_on_plane(normal * 0.4f - ik->axes.up - ik->axes.forward * 0.3f, axis);
    // The angle follows the sine of the error, so a straight or exactly opposite arm is left alone and cannot flip.
    float4 swivel = rotation_from_mrp(axis * (0.3f * weight * dot(cross(out, wanted), axis)));
    deltas[LIMB_UPPER].rotation = rotation_multiply(swivel, deltas[LIMB_UPPER].rotation);
    deltas[LIMB_LOWER].rotation = rotation_multiply(swivel, deltas[LIMB_LOWER].rotation);
    deltas[LIMB_LOWER].shift += rotate_by(swivel, elbow) - elbow;
}

// Fills an arm's deltas, excluding the hips' drop.
INLINE void rest_hand(const IkContext *ik, const global Limb *arm, global Hand *hand, const global LimbProbe *probes,
                      BoneDelta *deltas) {
    follow_wall(ik, arm, hand, probes);
    float weight = hand->weight.value;
    if (!(weight > 0)) {
        return;
    }
    float3 wrist = bone_position(ik, arm->nodes[LIMB_END]),
           target = ik->position + from_axes(ik->axes, vload3(0, hand->target));
    solve_two_bone(ik, arm, (target - wrist) * weight, deltas);
    float3 normal = from_axes(ik->axes, vload3(0, hand->normal));
    lower_elbow(ik, normal, weight, deltas);
    // The hand follows the forearm, and then bends back until its fingers point up the wall.
    float3 fingers = unit(rotate_by(deltas[LIMB_LOWER].rotation, wrist - bone_position(ik, arm->nodes[LIMB_LOWER])));
    float3 flat = unit(project_on_plane(fingers + ik->axes.up * 1.5f, normal));
    deltas[LIMB_END].rotation = rotation_multiply(
        rotation_between(fingers, mix(fingers, flat, weight * weight * weight)), deltas[LIMB_LOWER].rotation);
}
