// Two-bone IK in world space, and what feet and hands share.
#pragma once

#include "kernels/animation/hierarchy.cl"
#include "kernels/animation/ik/tables.h"

// A limb is nearly straight when twice its knee's distance from its axis is under this share of its length.
#define NEARLY_STRAIGHT 0.2f
// Added to the knee's animated offset, as a share of the length, so that a straight limb knows which way to bend.
#define BEND_BIAS 0.08f
// An end is drawn no nearer to its base than this share of the length. Passing close by would whirl the limb round.
#define NEAREST_END 0.3f
// A limb is folded flat when its end is within this share of its length of as near as it can come.
#define FOLDED 0.05f

// An instance in the world.
typedef struct Figure {
    Axes axes;
    float3 position, floor; // the placement's origin, and a point on the level of its soles
    float scale;            // metres upwards in one of the model's units
    float dt;
    uint flags;
    global Matrix *joints;
} Figure;

// A rigid move: a turn about a pivot, and then a shift.
typedef struct Move {
    float4 rotation;
    float3 pivot, shift;
} Move;

INLINE float3 joint_at(const Figure *figure, uint node) {
    return matrix_origin(figure->joints[node]);
}

INLINE float3 along_plane(float3 v, float3 normal) {
    return v - normal * dot(v, normal);
}

INLINE float3 no_longer_than(float3 v, float most) {
    float size = size_of(v);
    return size > most ? v * (most / size) : v;
}

// Near exp(-x), and as good for a long tick as for a short one.
INLINE float decay(float x) {
    return 1 / (1 + x * (1 + x * (0.48f + 0.235f * x)));
}

// `rate` is in 1/s. It comes to rest exactly, so that a settled limb is left as it was animated.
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

// How far the end may be from the base. A knee's offset is a square root of its limb's slack, so it would snap as the
// limb straightens. There the root is replaced by a line through the animated pose, and the end misses by millimetres.
INLINE float soft_span(float wanted, float animated, float length) {
    float knee = NEARLY_STRAIGHT * length, slack = length * length - wanted * wanted;
    float animated_bend = sqrt(max(length * length - animated * animated, 0.0f));
    float bend = slack >= knee * knee ? sqrt(slack)
                                      : max(knee + (slack - knee * knee) / (knee + min(animated_bend, knee)), 0.0f);
    return sqrt(max(length * length - bend * bend, 0.0f));
}

// Takes a knee from `out` to `away` from its limb's axis. A clip may bend it the wrong way, and no rule can then pick a
// side without a jump. So between the sides the knee falls short, and the bones briefly give a little.
INLINE float3 bend_knee(float3 out, float3 hint, float away, float length) {
    float3 side = out + hint * (BEND_BIAS * length);
    out += side * (max(away - size_of(out), 0.0f) / max(size_of(side), BEND_BIAS / 2 * length));
    return out * min(away / max(size_of(out), FLT_MIN), 1.25f);
}

// Fills the moves of a limb's three bones that take its end `offset` from where it is, or as near as they can.
// The end does not turn.
OUTLINE void reach_by(const Figure *figure, const global Limb *limb, float3 offset, Move *moves) {
    float3 base = joint_at(figure, limb->nodes[0]);
    float3 knee = joint_at(figure, limb->nodes[1]) - base, end = joint_at(figure, limb->nodes[2]) - base;
    float upper = size_of(knee), lower = size_of(end - knee), length = upper + lower;
    float3 axis = unit(end);
    // A limb that is folded flat has no clear axis to bend about, so it is left more and more as it is animated.
    offset *= smoothstep(FOLDED, 3 * FOLDED, (size_of(end) - fabs(upper - lower)) / max(length, FLT_MIN));
    offset += axis * max(min(size_of(end), NEAREST_END * length) - dot(end + offset, axis), 0.0f);
    float span = max(soft_span(size_of(end + offset), size_of(end), length),
                     min(size_of(end), fabs(upper - lower) + 0.1f * length));

    // It bends along its animated axis, and then swings as a whole, which keeps the knee's plane.
    float3 hint = along_plane(unit(matrix_direction(figure->joints[limb->nodes[0]], vload3(0, limb->bend))), axis);
    float along = (upper * upper - lower * lower + span * span) / max(2 * span, FLT_MIN);
    float away = sqrt(max(upper * upper - along * along, 0.0f));
    float3 bent = axis * along + bend_knee(along_plane(knee, axis), hint, away, length);
    float4 swing = rotation_between(end, end + offset);
    moves[0] = (Move){rotation_multiply(swing, rotation_between(knee, bent)), base, 0};
    moves[1] = (Move){rotation_multiply(swing, rotation_between(end - knee, axis * span - bent)), base + knee,
                      rotate_by(swing, bent) - knee};
    moves[2] = (Move){NO_ROTATION, base + end, rotate_by(swing, axis * span) - end};
}
