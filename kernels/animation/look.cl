// Look-at: a yaw and a pitch on top of the resolved pose, which chase the target at a limited rate.
#pragma once

#include "kernels/animation/hierarchy.cl"

#define DEGREES (M_PI_F / 180)
#define LOOK_LIMITS ((float2)(70 * DEGREES, 60 * DEGREES)) // yaw and pitch
#define LOOK_RATE (360 * DEGREES)
#define LOOK_BRAKING 60.0f // radians a second squared, so that a turn settles instead of stopping dead
#define NECK_SHARE 0.4f
// Beyond this yaw the head stays on the side that it is on, or a target right behind would make it shake.
#define BEHIND (160 * DEGREES)
// A target nearer than this many metres, to the head or to the vertical through it, gives no direction.
#define TOO_NEAR 0.01f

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

INLINE bool wants_aim(const global PoseControl *control) {
    uint flags = 0;
    for (uint layer = 0; layer < LAYER_COUNT; layer++) {
        flags |= control->slots[layer].flags;
    }
    return flags & SLOT_AIMS;
}

// Moves the instance's turn on by one tick, and gives it to the neck and head. It all happens in the model's space.
OUTLINE void look_at_target(const global Skeleton *skeleton, const global uint *parents,
                            const global Placement *placement, const global PoseControl *control,
                            global Playback *playback, global Matrix *locals, float dt) {
    Axes axes = model_axes(skeleton);
    Matrix head = compose_chain(locals, parents, skeleton->head);
    float3 gaze = unit(matrix_direction(head, vload3(0, skeleton->gaze))), gaze_bearing = bearing(&axes, gaze);
    float2 turn = (float2)(playback->look_yaw, playback->look_pitch), wanted = 0;
    if (wants_aim(control)) {
        Matrix root = model_to_world(skeleton, placement);
        float3 way = vload3(0, control->look_target) - matrix_point(root, matrix_origin(head));
        wanted = turn_to_target(&axes, matrix_direction(matrix_inverse(root), way) * placement->scale, gaze_bearing.xy,
                                turn);
    }
    turn = chase(turn, wanted, dt);
    // A placement that is not finite for one tick must not spoil every later one.
    turn = all(isfinite(turn)) ? turn : (float2)0;
    playback->look_yaw = turn.x;
    playback->look_pitch = turn.y;
    if (turn.x == 0 && turn.y == 0) {
        return;
    }

    // The pitch axis flips as a clip swings the gaze through the vertical, so it shrinks to nothing there.
    float3 across = cross(gaze, axes.up) / max(gaze_bearing.z, 0.3f);
    float4 neck = NO_ROTATION;
    if (skeleton->neck != NO_INDEX) {
        neck = turn_rotation(axes.up, across, turn * NECK_SHARE);
        turn_node(locals, parents, skeleton->neck, neck);
    }
    turn_node(locals, parents, skeleton->head,
              rotation_multiply(turn_rotation(axes.up, across, turn), rotation_inverse(neck)));
}
