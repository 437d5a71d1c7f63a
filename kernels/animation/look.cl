// Look-at: a yaw and a pitch on top of the resolved pose, which chase the target at a limited rate.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/animation/tables.h"

#define DEGREES (M_PI_F / 180)
#define LOOK_LIMITS ((float2)(70 * DEGREES, 60 * DEGREES)) // yaw and pitch
#define LOOK_RATE (360 * DEGREES)
#define LOOK_BRAKING 60.0f // radians a second squared, so that a turn settles instead of stopping dead
#define NECK_SHARE 0.4f
// Beyond this yaw the head stays on the side that it is on, or a target right behind would make it shake.
#define BEHIND (160 * DEGREES)
// A target nearer than this many metres, to the head or to the vertical through it, gives no direction.
#define TOO_NEAR 0.01f

// The character's axes, in world space.
typedef struct Axes {
    float3 left, up, forward;
} Axes;

// World-space rotations of the two bones about their own origins.
typedef struct LookTurns {
    float4 neck, head;
} LookTurns;

INLINE Axes character_axes(const global Skeleton *skeleton, const global Placement *placement) {
    Matrix rotation = matrix_from_rotation(vload4(0, placement->rotation), 1);
    Axes axes;
    axes.up = matrix_direction(rotation, vload3(0, skeleton->up));
    axes.forward = matrix_direction(rotation, vload3(0, skeleton->forward));
    axes.left = cross(axes.up, axes.forward);
    return axes;
}

// Yaw, pitch, and the distance from the vertical.
OUTLINE float3 bearing(const Axes *axes, float3 v) {
    float left = dot(v, axes->left), forward = dot(v, axes->forward), level = sqrt(left * left + forward * forward);
    return (float3)(atan2(left, forward), atan2(dot(v, axes->up), level), level);
}

INLINE float2 turn_to_target(const Axes *axes, float3 to_target, float2 gaze, float2 turn) {
    float distance_squared = dot(to_target, to_target);
    if (!isfinite(distance_squared) || distance_squared < TOO_NEAR * TOO_NEAR) {
        return turn;
    }
    float3 target = bearing(axes, to_target);
    float yaw = gaze.x + turn.x;
    if (target.z < TOO_NEAR) {
        target.x = yaw;
    } else if (fabs(target.x) > BEHIND && fabs(yaw) > LOOK_LIMITS.x / 2) {
        target.x = copysign(target.x, yaw);
    }
    return clamp(clamp(target.xy, -LOOK_LIMITS, LOOK_LIMITS) - gaze, -LOOK_LIMITS, LOOK_LIMITS);
}

INLINE float2 chase(float2 turn, float2 wanted, float dt) {
    float2 gap = wanted - turn;
    float size = sqrt(dot(gap, gap)), step = min(LOOK_RATE, sqrt(2 * LOOK_BRAKING * size)) * dt;
    return size <= step ? wanted : turn + gap * (step / size);
}

// Pitches about `across`, which may be shorter than 1, then yaws.
OUTLINE float4 turn_rotation(float3 up, float3 across, float2 turn) {
    float2 sines = sin(turn / 2);
    float3 pitch = across * sines.y;
    return rotation_multiply((float4)(up * sines.x, sqrt(1 - sines.x * sines.x)),
                             (float4)(pitch, sqrt(1 - dot(pitch, pitch))));
}

// Moves the instance's turn on by one tick. `head` is its world matrix as the clips alone pose it.
OUTLINE LookTurns look_advance(const global Skeleton *skeleton, const global Placement *placement,
                               const global PoseControl *control, bool aims, Matrix head, global Playback *playback,
                               float dt) {
    Axes axes = character_axes(skeleton, placement);
    float3 gaze = matrix_direction(head, vload3(0, skeleton->gaze));
    gaze /= sqrt(max(dot(gaze, gaze), FLT_MIN));
    float3 gaze_bearing = bearing(&axes, gaze);
    float2 turn = (float2)(playback->look_yaw, playback->look_pitch), wanted = 0;
    if (aims) {
        wanted = turn_to_target(&axes, vload3(0, control->look_target) - matrix_origin(head), gaze_bearing.xy, turn);
    }
    turn = chase(turn, wanted, dt);
    // A placement that is not finite for one tick must not spoil every later one.
    turn = all(isfinite(turn)) ? turn : (float2)0;
    playback->look_yaw = turn.x;
    playback->look_pitch = turn.y;

    // The pitch axis flips as a clip swings the gaze through the vertical, so it shrinks to nothing there.
    float3 across = cross(gaze, axes.up) / max(gaze_bearing.z, 0.3f);
    LookTurns turns;
    turns.neck = turn_rotation(axes.up, across, skeleton->neck == NO_INDEX ? (float2)0 : turn * NECK_SHARE);
    turns.head = rotation_multiply(turn_rotation(axes.up, across, turn), (float4)(-turns.neck.xyz, turns.neck.w));
    return turns;
}
