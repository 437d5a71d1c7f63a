// Analytic two-bone IK in world space, and the helpers that feet and hands share.
#pragma once

#include "kernels/animation/hierarchy.cl"
#include "kernels/animation/ik/tables.h"

// A limb is nearly straight when twice the knee's distance from its axis is under this fraction of its length.
#define NEARLY_STRAIGHT 0.2f
// A push along the pole vector, as a fraction of the length, so that a straight limb has a direction to bend in.
#define BEND_BIAS 0.08f
// The end comes no nearer to the base than this fraction of the length: passing close by would spin the limb.
#define MIN_REACH 0.3f
// A limb is fully folded when its end is within this fraction of its length of its minimum reach.
#define FOLDED 0.05f

// One instance, in world space.
typedef struct IkContext {
    Axes axes;
    float3 position, floor; // the placement's origin, and a point on the plane of the soles
    float scale;            // metres per model unit, along up
    float size;             // the length of the legs, or of a person's of that height if theirs are longer
    float dt;
    uint flags;
    global Matrix *worlds;
} IkContext;

// The rigid transform that IK applies to a bone: a rotation about a pivot, and then a translation.
typedef struct BoneDelta {
    float4 rotation;
    float3 pivot, shift;
} BoneDelta;

INLINE float3 bone_position(const IkContext *ik, uint node) {
    return matrix_origin(ik->worlds[node]);
}

INLINE float3 project_on_plane(float3 v, float3 normal) {
    return v - normal * dot(v, normal);
}

INLINE float3 clamp_length(float3 v, float most) {
    float size = magnitude(v);
    return size > most ? v * (most / size) : v;
}

// Approximates exp(-x), and stays stable for long ticks.
INLINE float decay(float x) {
    return 1 / (1 + x * (1 + x * (0.48f + 0.235f * x)));
}

// `rate` is in 1/s. The spring snaps to rest, so that a settled limb has exactly its animated pose.
INLINE Spring spring_towards(Spring spring, float target, float rate, float dt) {
    float gap = spring.value - target, push = (spring.speed + rate * gap) * dt, left = decay(rate * dt);
    Spring next = {target + (gap + push) * left, (spring.speed - rate * push) * left}, rest = {target, 0};
    return fabs(next.value - target) + fabs(next.speed) / rate > 1e-5f ? next : rest;
}

INLINE void aim_probe(global LimbProbe *probe, float3 origin, float3 direction, float reach) {
    vstore3(origin, 0, probe->origin);
    vstore3(direction, 0, probe->direction);
    probe->reach = isfinite(dot(origin, direction) + reach) ? reach : 0;
}

INLINE float3 probe_point(const global LimbProbe *probe) {
    return vload3(0, probe->origin) + vload3(0, probe->direction) * probe->distance;
}

INLINE bool probe_hit(const global LimbProbe *probe) {
    return probe->reach > 0 && probe->hit && probe->distance >= 0 && probe->distance <= probe->reach;
}

// Soft IK: the distance to use from base to end. The knee's offset is the square root of the slack, so it would snap as
// the limb straightens. There a line through the animated pose replaces the root, and the end misses by millimetres.
INLINE float soft_distance(float wanted, float animated, float length) {
    float knee = NEARLY_STRAIGHT * length, slack = length * length - wanted * wanted;
    float animated_bend = sqrt(max(length * length - animated * animated, 0.0f));
    float bend = slack >= knee * knee ? sqrt(slack)
                                      : max(knee + (slack - knee * knee) / (knee + min(animated_bend, knee)), 0.0f);
    return sqrt(max(length * length - bend * bend, 0.0f));
}

// Brings the knee's offset from the limb's axis, `out`, to the length `away`. A clip may bend it the wrong way, and
// choosing a side would then jump. So between the sides the knee falls short, and the bones briefly compress.
INLINE float3 bend_knee(float3 out, float3 pole, float away, float length) {
    float3 side = out + pole * (BEND_BIAS * length);
    out += side * (max(away - magnitude(out), 0.0f) / max(magnitude(side), BEND_BIAS / 2 * length));
    return out * min(away / max(magnitude(out), FLT_MIN), 1.25f);
}

// Fills the three bones' deltas that move a limb's end by `offset`, or as near as it reaches, without rotating the end.
CPU_OUTLINE void solve_two_bone(const IkContext *ik, const global Limb *limb, float3 offset, BoneDelta *deltas) {
    float3 base = bone_position(ik, limb->nodes[LIMB_UPPER]);
    float3 knee = bone_position(ik, limb->nodes[LIMB_LOWER]) - base,
           end = bone_position(ik, limb->nodes[LIMB_END]) - base;
    float upper = magnitude(knee), lower = magnitude(end - knee), length = upper + lower;
    float3 axis = unit(end);
    // A fully folded limb has no clear bend axis, so IK fades out as it folds.
    offset *= smoothstep(FOLDED, 3 * FOLDED, (magnitude(end) - fabs(upper - lower)) / max(length, FLT_MIN));
    offset += axis * max(min(magnitude(end), MIN_REACH * length) - dot(end + offset, axis), 0.0f);
    float reach = max(soft_distance(magnitude(end + offset), magnitude(end), length),
                      min(magnitude(end), fabs(upper - lower) + 0.1f * length));

    // Bend along the animated axis, and then swing the whole limb, which preserves the knee's plane.
    float3 pole =
        project_on_plane(unit(matrix_direction(ik->worlds[limb->nodes[LIMB_UPPER]], vload3(0, limb->bend))), axis);
    float along = (upper * upper - lower * lower + reach * reach) / max(2 * reach, FLT_MIN);
    float away = sqrt(max(upper * upper - along * along, 0.0f));
    float3 bent = axis * along + bend_knee(project_on_plane(knee, axis), pole, away, length);
    float4 swing = rotation_between(end, end + offset);
    deltas[LIMB_UPPER] = (BoneDelta){rotation_multiply(swing, rotation_between(knee, bent)), base, 0};
    deltas[LIMB_LOWER] = (BoneDelta){rotation_multiply(swing, rotation_between(end - knee, axis * reach - bent)),
                                     base + knee, rotate_by(swing, bent) - knee};
    deltas[LIMB_END] = (BoneDelta){ROTATION_IDENTITY, base + end, rotate_by(swing, axis * reach) - end};
}
