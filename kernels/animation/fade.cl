// Inertialisation: when a bone's source changes, it keeps its pose and velocity as an offset that dies away.
#pragma once

#include "kernels/animation/sample.cl"

// Snaps the last sliver, so that rounding never adds a tick to a fade.
#define COUNT_DOWN(left, dt) ((left) - (dt) > 1e-4f ? (left) - (dt) : 0.0f)
// Velocities are differences over this many seconds, whatever the tick rate.
#define VELOCITY_STEP (1.0f / 256)
// The most turning velocity times blend time that a fade keeps: it overshoots by at most about 55 degrees.
#define MAX_SWING 3.0f

// The rotation is the axis times tan(angle / 4). That needs no trigonometry, is nearly linear up to a half turn, and
// has no sign that could flip in mid-fade.
typedef struct Offset {
    Vec translation, rotation, scale;
} Offset;

typedef struct Fade {
    Offset offset, velocity;
    Real left, time; // seconds
} Fade;

typedef union FadeRows {
    Fade fade;
    Real rows[FADE_ROWS];
} FadeRows;

// a * s + b * t
INLINE Offset offset_combine(Offset a, Real s, Offset b, Real t) {
    Offset sum = {vec_add_scaled(vec_scale(a.translation, s), b.translation, t),
                  vec_add_scaled(vec_scale(a.rotation, s), b.rotation, t),
                  vec_add_scaled(vec_scale(a.scale, s), b.scale, t)};
    return sum;
}

// The pose with the fade's offset at `left` seconds from its end. A lane whose fade is over is left exactly as it is.
OUTLINE BonePose apply_fade(BonePose pose, const Fade *fade, Real left) {
    Mask runs = left > 0.0f;
    Real to_go = left / most(fade->time, 1e-6f), squared = to_go * to_go;
    // Both curves end flat. The velocity's falls faster than a cubic's, which halves the overshoot.
    Offset offset = offset_combine(fade->offset, squared * (3.0f - 2.0f * to_go), fade->velocity,
                                   (fade->time - left) * squared * squared);
    Real size = vec_dot(offset.rotation, offset.rotation);
    Quat turn = quat_scale(quat(vec_scale(offset.rotation, 2.0f), 1.0f - size), 1.0f / (1.0f + size));
    Quat turned = quat_mul(turn, pose.rotation);
    pose.translation = vec_pick(runs, vec_add(pose.translation, offset.translation), pose.translation);
    pose.rotation = quat(vec_pick(runs, turned.v, pose.rotation.v), runs ? turned.w : pose.rotation.w);
    pose.scale = vec_pick(runs, vec_add(pose.scale, offset.scale), pose.scale);
    return pose;
}

// From the new source to what was on screen, `ahead` seconds after the last tick. The rotation takes the way round
// that is nearer to `side`, and is left there.
OUTLINE Offset measure_offset(BoneGroup bones, const global Playback *playback, const Fade *running, float dt,
                              float ahead, Quat *side) {
    BonePose shown = apply_fade(sample_again(bones, playback->before, ahead), running, running->left - ahead);
    BonePose source = sample_again(bones, playback->now, ahead - dt);
    Quat turn = quat_mul(shown.rotation, quat_inverse(source.rotation));
    turn = quat_scale(turn, quat_dot(turn, *side) < 0.0f ? (Real)-1.0f : (Real)1.0f);
    *side = turn;
    Offset offset = {vec_sub(shown.translation, source.translation),
                     vec_scale(turn.v, 1.0f / most(1.0f + turn.w, 0.5f)), vec_sub(shown.scale, source.scale)};
    return offset;
}

// The blend time of the highest changed layer that each bone shows or showed, or a negative number if there is none.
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
    Offset offset = measure_offset(bones, playback, running, dt, 0, &side);
    Offset later = measure_offset(bones, playback, running, dt, VELOCITY_STEP, &side);
    Fade fade = {offset, offset_combine(later, 1 / VELOCITY_STEP, offset, -1 / VELOCITY_STEP), time, time};
    Real swing = vec_length(fade.velocity.rotation) * time;
    fade.velocity.rotation = vec_scale(fade.velocity.rotation, MAX_SWING / most(swing, MAX_SWING));
    return fade;
}

// Starts and runs a group's fades. `stored` is its column of the instance's fade rows.
OUTLINE void run_fades(BonePose *pose, BoneGroup bones, const global Playback *playback, global Real *stored,
                       float dt) {
    uint stride = bones.skeleton->group_count;
    global Real *left = &stored[(FADE_ROWS - 2) * stride];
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
