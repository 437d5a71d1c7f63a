// Aiming. The spine turns the pose to the target, the arms take a steep pitch, and one bone removes what error is left.
#pragma once

#include "kernels/animation/warp.cl"

#define AIM_BLEND_TIME 0.25f
#define RAMP_TURN_TIME 0.03f
#define MAX_AIM_YAW (90 * DEGREES)
#define MAX_SPINE_PITCH (45 * DEGREES)
#define ARMS_PITCH_SHARE 0.3f // of that, with a weapon
// The most that the chest is turned for the last of its own error.
#define MAX_CHEST_CORRECTION (10 * DEGREES)
// A pose that points further off than the first angle is not an aiming pose, and the trunk stops making up for it.
#define BIAS_FADE_START (40 * DEGREES)
#define BIAS_FADE_END (70 * DEGREES)
// Each pair is a top speed and a deceleration, in radians. The trunk cancels a stride's sway, but not a reload.
#define TARGET_MOTION ((float2)(9, 150))
#define CHEST_BIAS_MOTION ((float2)(6, 200))
#define WEAPON_BIAS_MOTION ((float2)(1.2f, 3))
#define MAX_ACCELERATION 800.0f
// Of the pivot's correction, in rad/s.
#define SWING_RATE 22.0f
#define TWIST_RATE 8.0f
#define CORRECTION_LAG 0.004f // seconds, so that a small change is not made in one short tick

// It takes a moment to turn round, or an input that lasts for one short tick would be a jolt.
INLINE void ramp(global Ramp *state, bool rises, float dt) {
    float most = 2 * dt / RAMP_TURN_TIME;
    float direction = state->direction + clamp((rises ? 1 : -1) - state->direction, -most, most);
    state->value = clamp(state->value + direction * dt / AIM_BLEND_TIME, 0.0f, 1.0f);
    state->direction = state->value > 0 && state->value < 1 ? direction : 0;
}

// A value that is not finite must not corrupt the state.
CPU_OUTLINE float3 pursue(global Pursuit *state, float3 wanted, float2 motion, float dt) {
    float3 value = vload3(0, state->value), velocity = vload3(0, state->velocity), gap = wanted - value;
    float size = magnitude(gap), speed = min(min(motion.x, sqrt(2 * motion.y * size)), size / dt);
    float3 change = unit(gap) * speed - velocity;
    velocity += change * min(MAX_ACCELERATION * dt / max(magnitude(change), FLT_MIN), 1.0f);
    velocity = isfinite(size + magnitude(velocity)) ? velocity : (float3)0;
    value += velocity * dt;
    vstore3(value, 0, state->value);
    vstore3(velocity, 0, state->velocity);
    return value;
}

INLINE float3 bearing_direction(const Axes *axes, float yaw, float pitch) {
    return (axes->left * sin(yaw) + axes->forward * cos(yaw)) * cos(pitch) + axes->up * sin(pitch);
}

// In a bone's own space, with its scale.
typedef struct BoneRay {
    uint bone;
    float3 origin, direction;
} BoneRay;

INLINE BoneRay weapon_ray(const global Pointer *weapon, Matrix bone_in_world) {
    float4 rotation = matrix_rotation(bone_in_world);
    Matrix to_bone = matrix_inverse(bone_in_world);
    return (BoneRay){weapon->bone, matrix_direction(to_bone, rotate_by(rotation, vload3(0, weapon->origin))),
                     matrix_direction(to_bone, rotate_by(rotation, vload3(0, weapon->direction)))};
}

// From `centre` to the point of a bone's ray that is `distance` from it. Turning that about `centre` onto a target puts
// the ray through the target, wherever the ray starts.
CPU_OUTLINE float3 ray_point(const global uint *parents, const global Matrix *locals, const BoneRay *ray, float3 centre,
                             float distance) {
    Matrix bone = compose_chain(locals, parents, ray->bone);
    float3 start = matrix_point(bone, ray->origin) - centre;
    float3 direction = unit(matrix_direction(bone, ray->direction));
    float along = dot(start, direction), beyond = max(distance * distance - dot(start, start), 0.0f);
    return start + direction * (sqrt(along * along + beyond) - along);
}

INLINE void set_goal(const global Skeleton *skeleton, const Axes *axes, float3 to_target, float max_pitch,
                     global AimState *state) {
    float nearest = skeleton->trunk.nearest_target;
    float3 goal = bearing(axes, to_target);
    goal.x = goal.z > 0.01f * nearest ? clamp(goal.x, -MAX_AIM_YAW, MAX_AIM_YAW) : state->goal[0];
    goal.y = clamp(goal.y, -max_pitch, max_pitch);
    goal.z = nearest / max(magnitude(to_target), nearest);
    if (isfinite(magnitude(to_target))) {
        vstore3(goal, 0, state->goal);
        vstore3(state->weight.value > 0 ? vload3(0, state->angles.value) : goal, 0, state->angles.value);
    }
}

// A weapon's pitch is left to the arms, so that one held low does not lean the character back.
INLINE float3 pose_bias(const Axes *axes, float3 pointing, bool is_weapon) {
    float2 off = bearing(axes, pointing).xy;
    off *= 1 - smoothstep(BIAS_FADE_START, BIAS_FADE_END, sqrt(dot(off, off)));
    return is_weapon ? (float3)(off.x, 0, off.y) : (float3)(off.x, off.y, 0);
}

// The arms pitch about one axis, which keeps two hands together. The head ignores the bias, so it faces the target.
INLINE void turn_trunk(const global Skeleton *skeleton, const global uint *parents, global Matrix *locals,
                       const Axes *axes, float2 angles, float3 bias) {
    const global Trunk *trunk = &skeleton->trunk;
    float pitch = clamp(angles.y, -MAX_SPINE_PITCH, MAX_SPINE_PITCH);
    float3 across = cross(bearing_direction(axes, angles.x, 0), axes->up);
    turn_spine(skeleton, parents, locals, cross(bearing_direction(axes, bias.x, 0), axes->up),
               (float2)(angles.x, pitch) - bias.xy);
    for (uint i = 0; i < 2 && trunk->arms[i] != NO_INDEX; i++) {
        rotate_node(locals, parents, trunk->arms[i],
                    look_rotation(axes->up, across, (float2)(0, angles.y - pitch - bias.z)));
    }
    if (trunk->neck != NO_INDEX) {
        rotate_node(locals, parents, trunk->neck,
                    look_rotation(axes->up, across, (float2)(bias.x, angles.y - pitch + bias.y)));
    }
}

// About that share of the angle, and at most `most` radians.
INLINE float4 part_of_rotation(float4 rotation, float share, float most) {
    float3 mrp = mrp_from_rotation(rotation);
    return rotation_from_mrp(mrp * min(most / max(4 * magnitude(mrp), FLT_MIN), share));
}

// The correction keeps to its pivot and its ray until it has faded, and only then moves to others.
INLINE void hold_ray(const BoneRay *ray, uint pivot, global AimState *state, float dt) {
    if (pivot != NO_INDEX && state->hold.value == 0 && all(vload3(0, state->correction) == 0)) {
        state->pivot = pivot;
        state->ray_bone = ray->bone;
    }
    bool holds = pivot == state->pivot && ray->bone == state->ray_bone;
    if (holds && isfinite(magnitude(ray->origin) + magnitude(ray->direction))) {
        vstore3(ray->origin, 0, state->ray_origin);
        vstore3(ray->direction, 0, state->ray_direction);
    }
    ramp(&state->hold, holds, dt);
}

// The shortest arc to the target spins when the weapon points nearly away from it. So the last tick's correction is
// swung onto the target, and only its twist is eased towards that arc.
INLINE void correct_pivot(const global Skeleton *skeleton, const global uint *parents, global Matrix *locals,
                          float3 target, global AimState *state, float dt) {
    float3 mrp = vload3(0, state->correction);
    uint pivot = state->pivot;
    if (max(pivot, state->ray_bone) >= skeleton->node_count || (state->hold.value == 0 && all(mrp == 0))) {
        vstore3((float3)0, 0, state->correction);
        return;
    }
    float share = 1 - exp(-dt / CORRECTION_LAG);
    float4 correction = rotation_from_mrp(mrp), arc = ROTATION_IDENTITY;
    if (state->hold.value > 0) {
        BoneRay ray = {state->ray_bone, vload3(0, state->ray_origin), vload3(0, state->ray_direction)};
        float3 centre = matrix_origin(compose_chain(locals, parents, pivot)), to_target = target - centre;
        float3 pointing = ray_point(parents, locals, &ray, centre, magnitude(to_target));
        arc = part_of_rotation(rotation_between(pointing, to_target), smoothstep(0.0f, 1.0f, state->hold.value),
                               pivot == skeleton->trunk.top ? MAX_CHEST_CORRECTION : 4);
        float4 swing = rotation_between(rotate_by(correction, pointing), rotate_by(arc, pointing));
        correction = rotation_multiply(part_of_rotation(swing, share, SWING_RATE * dt), correction);
    }
    float4 left = rotation_multiply(arc, rotation_inverse(correction));
    float4 eased = rotation_multiply(part_of_rotation(left, share, TWIST_RATE * dt), correction);
    mrp = mrp_from_rotation(magnitude(left.xyz) < 1e-5f ? arc : eased);
    mrp = isfinite(magnitude(mrp)) ? mrp : (float3)0;
    vstore3(mrp, 0, state->correction);
    rotate_node(locals, parents, pivot, rotation_from_mrp(mrp));
}

INLINE bool is_aiming(const global PoseControl *control, const global AimState *state) {
    return control->flags & POSE_AIMS || state->weight.value > 0 || any(vload3(0, state->correction) != 0);
}

// It works in model space. Once the control stops aiming, the turn is held while it fades.
CPU_OUTLINE void aim_upper_body(const global Skeleton *skeleton, const global uint *parents,
                                const global Placement *placement, const global PoseControl *control,
                                global AimState *state, global Matrix *locals, float dt) {
    const global Trunk *trunk = &skeleton->trunk;
    const global AimControl *aim = &control->aim;
    Axes axes = model_axes(skeleton);
    Matrix root = model_to_world(skeleton, placement);
    bool aims = control->flags & POSE_AIMS;
    float3 centre = matrix_origin(compose_chain(locals, parents, trunk->top));
    if (aims) {
        float3 target = matrix_point(matrix_inverse(root), vload3(0, aim->target));
        set_goal(skeleton, &axes, target - centre,
                 aim->mode == AIM_CHEST ? MAX_SPINE_PITCH + MAX_CHEST_CORRECTION : M_PI_2_F, state);
    }
    float3 angles = pursue(&state->angles, vload3(0, state->goal), TARGET_MOTION, dt);
    ramp(&state->weight, aims, dt);
    if (state->weight.value == 0 && magnitude(vload3(0, state->correction)) == 0) {
        *state = (AimState){.pivot = 0};
        return;
    }
    bool is_armed = aims && aim->mode == AIM_WEAPON && aim->weapon.bone < skeleton->node_count;
    bool points = is_armed || (aims && aim->mode == AIM_CHEST);
    BoneRay ray = {trunk->top, 0, vload3(0, trunk->forward)};
    if (is_armed) {
        ray = weapon_ray(&aim->weapon, matrix_multiply(root, compose_chain(locals, parents, aim->weapon.bone)));
    }
    float distance = trunk->nearest_target / max(angles.z, 1e-4f), weight = smoothstep(0.0f, 1.0f, state->weight.value);
    // A weapon that no action holds up swings with its arm, which the trunk must not follow.
    bool is_posed = !is_armed || control->slots[ACTION_LAYER].clips[0].index < skeleton->clip_count;
    float3 bias =
        points && is_posed ? pose_bias(&axes, ray_point(parents, locals, &ray, centre, distance), is_armed) : 0;
    if (is_armed && trunk->arms[0] != NO_INDEX) {
        bias += (float3)(0, 1, -1) * (ARMS_PITCH_SHARE * clamp(angles.y, -MAX_SPINE_PITCH, MAX_SPINE_PITCH));
    }
    bias = pursue(&state->bias, bias, is_armed ? WEAPON_BIAS_MOTION : CHEST_BIAS_MOTION, dt);
    turn_trunk(skeleton, parents, locals, &axes, angles.xy * weight, bias * weight);
    uint pivot = is_armed ? aim->pivot : trunk->top;
    hold_ray(&ray, points ? pivot : NO_INDEX, state, dt);
    correct_pivot(skeleton, parents, locals, centre + bearing_direction(&axes, angles.x, angles.y) * distance, state,
                  dt);
}
