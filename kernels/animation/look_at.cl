// Look-at: adds a yaw and a pitch to the blended pose, which follow the target at a limited rate.
#pragma once

#include "kernels/animation/hierarchy.cl"

#define DEGREES (M_PI_F / 180)
#define LOOK_LIMITS ((float2)(70 * DEGREES, 60 * DEGREES)) // yaw and pitch
#define LOOK_RATE (360 * DEGREES)
#define LOOK_BRAKING 60.0f // rad/s2, so that the head slows down before it arrives
#define NECK_WEIGHT 0.4f
// Beyond this yaw the head stays on its current side; otherwise a target directly behind would make it flip.
#define BEHIND_YAW (160 * DEGREES)
// A target within this many metres of the head, or of the vertical through it, has no usable direction.
#define MIN_TARGET_DISTANCE 0.01f

// Returns a vector's yaw, pitch and horizontal length.
CPU_OUTLINE float3 bearing(const Axes *axes, float3 v) {
    float left = dot(v, axes->left), forward = dot(v, axes->forward),
          horizontal = sqrt(left * left + forward * forward);
    return (float3)(atan2(left, forward), atan2(dot(v, axes->up), horizontal), horizontal);
}

INLINE float2 target_angles(const Axes *axes, float3 to_target, float2 gaze, float2 angles) {
    float distance_squared = dot(to_target, to_target);
    if (!isfinite(distance_squared) || distance_squared < MIN_TARGET_DISTANCE * MIN_TARGET_DISTANCE) {
        return angles;
    }
    float3 target = bearing(axes, to_target);
    float yaw = gaze.x + angles.x;
    if (target.z < MIN_TARGET_DISTANCE) {
        target.x = yaw;
    } else if (fabs(target.x) > BEHIND_YAW && fabs(yaw) > LOOK_LIMITS.x / 2) {
        target.x = copysign(target.x, yaw);
    }
    return clamp(clamp(target.xy, -LOOK_LIMITS, LOOK_LIMITS) - gaze, -LOOK_LIMITS, LOOK_LIMITS);
}

INLINE float2 approach(float2 angles, float2 wanted, float dt) {
    float2 gap = wanted - angles;
    float size = sqrt(dot(gap, gap)), step = min(LOOK_RATE, sqrt(2 * LOOK_BRAKING * size)) * dt;
    return size <= step ? wanted : angles + gap * (step / size);
}

// The quaternion that pitches about `across`, which may be shorter than 1, and then yaws about `up`.
CPU_OUTLINE float4 look_rotation(float3 up, float3 across, float2 angles) {
    float2 sines = sin(angles / 2);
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

// Advances the look angles by one tick, and applies them to the neck and head, in model space.
CPU_OUTLINE void look_at_target(const global Skeleton *skeleton, const global uint *parents,
                                const global Placement *placement, const global PoseControl *control,
                                global Playback *playback, global Matrix *locals, float dt) {
    Axes axes = model_axes(skeleton);
    Matrix head = compose_chain(locals, parents, skeleton->head);
    float3 gaze = unit(matrix_direction(head, vload3(0, skeleton->gaze))), gaze_bearing = bearing(&axes, gaze);
    float2 angles = (float2)(playback->look_yaw, playback->look_pitch), wanted = 0;
    if (wants_aim(control)) {
        Matrix root = model_to_world(skeleton, placement);
        float3 to_target = vload3(0, control->look_target) - matrix_point(root, matrix_origin(head));
        wanted = target_angles(&axes, matrix_direction(matrix_inverse(root), to_target) * placement->scale,
                               gaze_bearing.xy, angles);
    }
    angles = approach(angles, wanted, dt);
    // One tick with a non-finite placement must not corrupt the state.
    angles = all(isfinite(angles)) ? angles : (float2)0;
    playback->look_yaw = angles.x;
    playback->look_pitch = angles.y;
    if (angles.x == 0 && angles.y == 0) {
        return;
    }

    // The pitch axis would flip as a clip swings the gaze through the vertical, so it is scaled down to zero there.
    float3 across = cross(gaze, axes.up) / max(gaze_bearing.z, 0.3f);
    float4 neck = ROTATION_IDENTITY;
    if (skeleton->neck != NO_INDEX) {
        neck = look_rotation(axes.up, across, angles * NECK_WEIGHT);
        rotate_node(locals, parents, skeleton->neck, neck);
    }
    rotate_node(locals, parents, skeleton->head,
                rotation_multiply(look_rotation(axes.up, across, angles), rotation_inverse(neck)));
}
