// The advance step, once per instance: finds each slot's keys, and which layers have changed since the last tick.
#pragma once

#include "kernels/animation/fade.cl"

#define SEAM_BLEND_TIME 0.2f
// Keys closer than this many seconds are a step, which must not give a fade any velocity.
#define MIN_KEY_INTERVAL 1e-4f

// Clamps to [0, 1], and turns NaN into 0.
INLINE float saturate_weight(float value) {
    return value > 0 ? min(value, 1.0f) : 0;
}

INLINE Cursor find_keys(const global Skeleton *skeleton, const global BakedClip *clips, const global float *all_times,
                        SlotClip wanted) {
    Cursor cursor = {NO_INDEX, 0, 0, 0, 0, 0};
    if (wanted.index >= skeleton->clip_count) {
        return cursor;
    }
    cursor.clip = wanted.index;
    cursor.time = wanted.time;
    BakedClip clip = clips[cursor.clip];
    const global float *times = all_times + clip.first_time;
    // Binary search for the last key at or before the time, so that a step takes its later value.
    uint key = 0;
    for (uint count = clip.key_count; count > 1; count -= count / 2) {
        key += times[key + count / 2] <= wanted.time ? count / 2 : 0;
    }
    uint key_size = KEY_ROWS * skeleton->group_count;
    cursor.key = cursor.next_key = clip.keys + key * key_size;
    if (key + 1 < clip.key_count && wanted.time >= times[key]) {
        float span = times[key + 1] - times[key];
        cursor.next_key += key_size;
        cursor.alpha = (wanted.time - times[key]) / span;
        cursor.speed = span > MIN_KEY_INTERVAL && isfinite(wanted.rate) ? wanted.rate / span : 0;
    }
    return cursor;
}

// Whether a loop with a seam has just wrapped. A gait's clip moves between a slot's two cursors, so both are checked.
INLINE bool crossed_seam(const global BakedClip *clips, Cursor now, float rate, const global Source *before) {
    if (now.clip == NO_INDEX || !clips[now.clip].ends_differ) {
        return false;
    }
    const global Cursor *earlier = &before->cursors[before->cursors[0].clip == now.clip ? 0 : 1];
    return earlier->clip == now.clip && (now.time - earlier->time) * rate < 0;
}

// Returns the duration of the fade that the layer starts, or a negative number for none.
INLINE float advance_layer(const global Skeleton *skeleton, const global BakedClip *clips, const global float *times,
                           const global LayerSlot *slot, global Source *now, global Source *before) {
    *before = *now;
    bool wrapped = false;
    for (uint i = 0; i < 2; i++) {
        Cursor cursor = find_keys(skeleton, clips, times, slot->clips[i]);
        bool is_visible = i == 0 ? slot->mix < 1 || slot->clips[1].index >= skeleton->clip_count : slot->mix > 0;
        wrapped |= is_visible && (slot->flags & SLOT_LOOPS) && crossed_seam(clips, cursor, slot->clips[i].rate, before);
        now->cursors[i] = cursor;
    }
    bool is_set = now->cursors[0].clip != NO_INDEX, was_set = before->cursors[0].clip != NO_INDEX;
    bool is_additive_clip = is_set && clips[now->cursors[0].clip].is_additive;
    bool mixes = now->cursors[1].clip != NO_INDEX && clips[now->cursors[1].clip].is_additive == is_additive_clip;
    now->mix = mixes ? saturate_weight(slot->mix) : 0;
    now->flags =
        is_set ? (slot->flags & (SLOT_WHOLE_BODY | SLOT_MODEL_SPACE)) | (is_additive_clip ? SOURCE_ADDITIVE : 0) : 0;
    now->weight = is_set ? saturate_weight(slot->weight) : 0;
    now->start = slot->start;
    if (is_set != was_set || now->flags != before->flags || (is_set && now->start != before->start)) {
        return isfinite(slot->blend_time) ? max(slot->blend_time, 0.0f) : 0;
    }
    return is_set && wrapped ? SEAM_BLEND_TIME : -1;
}

// Returns whether a loop with a seam has wrapped, other than in the locomotion slot's own cursors, where advance_layer
// looks. A clip may have moved between that slot and the side.
CPU_OUTLINE bool advance_side(const global Skeleton *skeleton, const global BakedClip *clips, const global float *times,
                              const global PoseControl *control, global Playback *playback) {
    const global LayerSlot *own = &control->slots[LOCOMOTION_LAYER], *side = &control->side;
    const global Source *gait = &playback->now[LOCOMOTION_LAYER];
    global Source *now = &playback->now[SIDE_SOURCE], *before = &playback->before[SIDE_SOURCE];
    *before = *now;
    bool is_set = own->flags & SLOT_HAS_SIDE && gait->weight > 0 && !(gait->flags & SOURCE_ADDITIVE), wrapped = false;
    for (uint i = 0; i < 2; i++) {
        SlotClip none = {NO_INDEX, 0, 0};
        Cursor cursor = now->cursors[i] = find_keys(skeleton, clips, times, is_set ? side->clips[i] : none);
        is_set &= cursor.clip != NO_INDEX;
        wrapped |= crossed_seam(clips, cursor, side->clips[i].rate, &playback->before[LOCOMOTION_LAYER]);
        wrapped |= before->weight > 0 && (crossed_seam(clips, cursor, side->clips[i].rate, before) ||
                                          crossed_seam(clips, gait->cursors[i], own->clips[i].rate, before));
    }
    now->mix = is_set ? saturate_weight(side->mix) : 0;
    now->weight = is_set ? saturate_weight(side->weight) : 0;
    return wrapped;
}

// Sets an unchanged layer's `before` to `now` rewound by dt, so that it adds nothing to another layer's fade offset.
INLINE void rewind_unchanged_layers(global Playback *playback, float dt) {
    for (uint i = 0; i < SOURCE_COUNT; i++) {
        if (!(playback->changed_layers >> (i == SIDE_SOURCE ? LOCOMOTION_LAYER : i) & 1)) {
            global Source *before = &playback->before[i];
            *before = playback->now[i];
            before->cursors[0].alpha -= before->cursors[0].speed * dt;
            before->cursors[1].alpha -= before->cursors[1].speed * dt;
        }
    }
}

INLINE bool has_side(const global PoseControl *control, const global Playback *playback) {
    return control->slots[LOCOMOTION_LAYER].flags & SLOT_HAS_SIDE || playback->now[SIDE_SOURCE].weight > 0 ||
           playback->before[SIDE_SOURCE].weight > 0;
}

INLINE void advance_playback(const global Skeleton *skeleton, const global BakedClip *all_clips,
                             const global float *times, const global PoseControl *control, global Playback *playback,
                             float dt) {
    uint changed_layers = 0;
    float fade_left = playback->fade_left;
    for (uint layer = 0; layer < LAYER_COUNT; layer++) {
        float blend_time = advance_layer(skeleton, all_clips + skeleton->first_clip, times, &control->slots[layer],
                                         &playback->now[layer], &playback->before[layer]);
        if (layer == LOCOMOTION_LAYER && has_side(control, playback) &&
            advance_side(skeleton, all_clips + skeleton->first_clip, times, control, playback) && blend_time < 0) {
            blend_time = SEAM_BLEND_TIME;
        }
        playback->blend_times[layer] = blend_time;
        if (blend_time >= 0 && playback->has_played) {
            changed_layers |= 1U << layer;
            fade_left = max(fade_left, blend_time);
        }
    }
    playback->changed_layers = changed_layers;
    if (changed_layers) {
        rewind_unchanged_layers(playback, dt);
    }
    playback->is_fading = fade_left > 0;
    playback->fade_left = COUNT_DOWN(fade_left, dt);
    playback->has_played = 1;
}
