// Fades, by David Bollo's inertialisation: when a bone's source changes, the difference in pose and velocity becomes an
// offset from the new source, which decays to zero.
#pragma once

#include "kernels/animation/sample.cl"

// Snaps a tiny remainder to zero, so that rounding never adds a tick to a fade.
#define COUNT_DOWN(left, dt) ((left) - (dt) > 1e-4f ? (left) - (dt) : 0.0f)
// Velocities are finite differences over this many seconds, whatever the tick rate.
#define VELOCITY_STEP (1.0f / 256)

// The rotation is in modified Rodrigues parameters (MRP): the axis times tan(angle / 4). They need no trigonometry, are
// nearly linear up to a half turn, and have no sign that could flip during a fade.
typedef struct PoseOffset {
    Vec translation, rotation, scale;
} PoseOffset;

typedef struct Fade {
    PoseOffset offset, velocity;
    Real left, time; // seconds
} Fade;

#define FADE_LEFT_ROW (__builtin_offsetof(Fade, left) / sizeof(Real))

typedef union FadeRows {
    Fade fade;
    Real rows[FADE_ROWS];
} FadeRows;

// a * s + b * t
INLINE PoseOffset offset_combine(PoseOffset a, Real s, PoseOffset b, Real t) {
    return (PoseOffset){vec_add_scaled(vec_scale(a.translation, s), b.translation, t),
                        vec_add_scaled(vec_scale(a.rotation, s), b.rotation, t),
                        vec_add_scaled(vec_scale(a.scale, s), b.scale, t)};
}

// Adds the fade's offset, as it is `left` seconds before its end. A lane whose fade is over keeps its exact pose.
CPU_OUTLINE BonePose apply_fade(BonePose pose, const Fade *fade, Real left) {
    Mask is_running = left > 0.0f;
    Real remaining = left / lane_max(fade->time, 1e-6f), squared = remaining * remaining;
    // Both curves end with zero slope. The velocity's falls faster than a cubic's, which halves the overshoot.
    PoseOffset offset = offset_combine(fade->offset, squared * (3.0f - 2.0f * remaining), fade->velocity,
                                       (fade->time - left) * squared * squared);
    Real size = vec_dot(offset.rotation, offset.rotation);
    Quat rotation_offset = quat_scale(quat(vec_scale(offset.rotation, 2.0f), 1.0f - size), 1.0f / (1.0f + size));
    Quat rotated = quat_mul(rotation_offset, pose.rotation);
    pose.translation = vec_pick(is_running, vec_add(pose.translation, offset.translation), pose.translation);
    pose.rotation = quat(vec_pick(is_running, rotated.v, pose.rotation.v), is_running ? rotated.w : pose.rotation.w);
    pose.scale = vec_pick(is_running, vec_add(pose.scale, offset.scale), pose.scale);
    return pose;
}

// The offset from the new source to the displayed pose, `ahead` seconds after the last tick. Its quaternion is taken in
// the hemisphere of `side`, and stored there.
CPU_OUTLINE PoseOffset measure_offset(BoneGroup bones, const global Playback *playback, const Fade *running, float dt,
                                      float ahead, Quat *side) {
    BonePose shown = apply_fade(sample_layers_outlined(bones, playback->before, ahead), running, running->left - ahead);
    BonePose source = sample_layers_outlined(bones, playback->now, ahead - dt);
    Quat rotation_offset = quat_mul(shown.rotation, quat_inverse(source.rotation));
    rotation_offset = quat_scale(rotation_offset, quat_dot(rotation_offset, *side) < 0.0f ? (Real)-1.0f : (Real)1.0f);
    *side = rotation_offset;
    return (PoseOffset){vec_sub(shown.translation, source.translation),
                        vec_scale(rotation_offset.v, 1.0f / lane_max(1.0f + rotation_offset.w, 0.5f)),
                        vec_sub(shown.scale, source.scale)};
}

// For each bone, the blend time of the highest changed layer that drives or drove it, or a negative number for none.
INLINE Real changed_blend_time(BoneGroup bones, const global Playback *playback) {
    Real time = -1.0f, uncovered_now = 1.0f, uncovered_before = 1.0f;
    for (int layer = LAYER_COUNT - 1; layer >= 0; layer--) {
        Real now = take_share(bones, playback->now, layer, &uncovered_now);
        Real before = take_share(bones, playback->before, layer, &uncovered_before);
        if (playback->changed_layers >> layer & 1) {
            time = ((time < 0.0f) & (now + before > 0.0f)) ? (Real)playback->blend_times[layer] : time;
        }
    }
    return time;
}

INLINE Fade start_fade(BoneGroup bones, const global Playback *playback, const Fade *running, Real time, float dt) {
    Quat side = quat(vec(0.0f, 0.0f, 0.0f), 1.0f);
    PoseOffset offset = measure_offset(bones, playback, running, dt, 0, &side);
    PoseOffset later = measure_offset(bones, playback, running, dt, VELOCITY_STEP, &side);
    Fade fade = {offset, offset_combine(later, 1 / VELOCITY_STEP, offset, -1 / VELOCITY_STEP), time, time};
    Real swing = vec_length(fade.velocity.rotation) * time;
    fade.velocity.rotation = vec_scale(fade.velocity.rotation, MAX_SWING / lane_max(swing, MAX_SWING));
    return fade;
}

// Starts and advances a lane group's fades. `stored` is the group's column in the instance's fade rows.
CPU_OUTLINE void run_fades(BonePose *pose, BoneGroup bones, const global Playback *playback, global Real *stored,
                           float dt) {
    uint stride = bones.skeleton->group_count;
    global Real *left = &stored[FADE_LEFT_ROW * stride];
    Real time = playback->changed_layers ? changed_blend_time(bones, playback) : (Real)-1.0f;
    Mask starts = time >= 0.0f;
    if (!any_lane(starts | (*left > 0.0f))) {
        return;
    }
    FadeRows state;
    for (uint row = 0; row < FADE_ROWS; row++) {
        state.rows[row] = stored[row * stride];
    }
    if (any_lane(starts)) {
        FadeRows started = {start_fade(bones, playback, &state.fade, time, dt)};
        for (uint row = 0; row < FADE_ROWS; row++) {
            stored[row * stride] = state.rows[row] = starts ? started.rows[row] : state.rows[row];
        }
    }
    *left = COUNT_DOWN(state.fade.left, dt);
    *pose = apply_fade(*pose, &state.fade, *left);
}
