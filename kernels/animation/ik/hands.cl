// Hand IK: a free hand rests on a wall beside or ahead of its shoulder.
#pragma once

#include "kernels/animation/ik/chain.cl"

#define WALL_RANGE 0.5f    // metres from the shoulder, unless the arm is shorter
#define STEEPEST_WALL 0.6f // the most that its normal may point up or down
// Shares of an arm.
#define HAND_BELOW 0.2f
#define HAND_AHEAD 0.3f
#define HAND_THICKNESS 0.07f
#define NEAREST_HAND 0.45f // to the shoulder; on a nearer wall it slides down
// Rates, in 1/s.
#define RAISE_RATE 12.0f
#define SLIDE_RATE 15.0f

INLINE void probe_walls(const Figure *figure, const global Limb *arm, global LimbProbe *probes) {
    Axes axes = figure->axes;
    float length = arm->length * figure->scale, range = min(WALL_RANGE, 1.1f * length);
    float3 origin = joint_at(figure, arm->nodes[0]) - axes.up * (HAND_BELOW * length);
    aim_probe(&probes[0], origin + axes.forward * (HAND_AHEAD * length), axes.left * arm->side, range);
    aim_probe(&probes[1], origin, axes.forward, range);
}

INLINE float3 into_axes(Axes axes, float3 v) {
    return (float3)(dot(v, axes.left), dot(v, axes.up), dot(v, axes.forward));
}

INLINE float3 out_of_axes(Axes axes, float3 v) {
    return axes.left * v.x + axes.up * v.y + axes.forward * v.z;
}

// The hand's place is kept in the character's frame, so that it slides along the wall with no lag.
OUTLINE void follow_wall(const Figure *figure, const global Limb *arm, global Hand *hand,
                         const global LimbProbe *probes) {
    const global LimbProbe *nearest = 0;
    for (const global LimbProbe *probe = probes; probe < probes + PROBES_PER_LIMB; probe++) {
        if (probe_hit(probe) && fabs(dot(vload3(0, probe->normal), figure->axes.up)) < STEEPEST_WALL &&
            (!nearest || probe->distance < nearest->distance)) {
            nearest = probe;
        }
    }
    if (nearest) {
        float length = arm->length * figure->scale, kept = hand->weight.value > 0 ? decay(SLIDE_RATE * figure->dt) : 0;
        float3 normal = vload3(0, nearest->normal), place = probe_point(nearest) + normal * (HAND_THICKNESS * length);
        place -= along_plane(figure->axes.up, normal) * max(NEAREST_HAND * length - nearest->distance, 0.0f);
        vstore3(mix(into_axes(figure->axes, place - figure->position), vload3(0, hand->place), kept), 0, hand->place);
        vstore3(mix(into_axes(figure->axes, normal), vload3(0, hand->normal), kept), 0, hand->normal);
    }
    hand->weight = spring_towards(hand->weight, nearest ? 1 : 0, RAISE_RATE, figure->dt);
}

// Swings the arm about the line from its shoulder to its wrist. The clip's own bend would put the elbow in the wall.
INLINE void lower_elbow(const Figure *figure, float3 normal, float weight, Move *moves) {
    float3 shoulder = moves[0].pivot, elbow = moves[1].pivot + moves[1].shift - shoulder;
    float3 axis = unit(moves[2].pivot + moves[2].shift - shoulder), out = along_plane(elbow, axis);
    out /= max(size_of(out), NEARLY_STRAIGHT * size_of(elbow) + FLT_MIN);
    float3 wanted = along_plane(normal * 0.4f - figure->axes.up - figure->axes.forward * 0.3f, axis);
    // It goes by the sine, so an arm that is straight or bent just the other way is left alone, and cannot flip.
    float4 swivel = rotation_from_turn(axis * (0.3f * weight * dot(cross(out, wanted), axis)));
    moves[0].rotation = rotation_multiply(swivel, moves[0].rotation);
    moves[1].rotation = rotation_multiply(swivel, moves[1].rotation);
    moves[1].shift += rotate_by(swivel, elbow) - elbow;
}

// Fills an arm's moves, as if the hips had not dropped.
INLINE void rest_hand(const Figure *figure, const global Limb *arm, global Hand *hand, const global LimbProbe *probes,
                      Move *moves) {
    follow_wall(figure, arm, hand, probes);
    float weight = hand->weight.value;
    if (!(weight > 0)) {
        return;
    }
    float3 wrist = joint_at(figure, arm->nodes[2]),
           place = figure->position + out_of_axes(figure->axes, vload3(0, hand->place));
    reach_by(figure, arm, (place - wrist) * weight, moves);
    float3 normal = out_of_axes(figure->axes, vload3(0, hand->normal));
    lower_elbow(figure, normal, weight, moves);
    // The hand follows the forearm, and then bends back until its fingers lie up the wall.
    float3 fingers = unit(rotate_by(moves[1].rotation, wrist - joint_at(figure, arm->nodes[1])));
    float3 flat = unit(along_plane(fingers + figure->axes.up * 1.5f, normal));
    moves[2].rotation =
        rotation_multiply(rotation_between(fingers, mix(fingers, flat, weight * weight * weight)), moves[1].rotation);
}
