// Once an instance: finds each slot's keys, and which layers have changed since the last tick.
#pragma once

#include "kernels/animation/fade.cl"

#define SEAM_BLEND_TIME 0.2f
// Keys closer than this are a step, which gives a fade no velocity.
#define SHORTEST_MOTION 1e-4f

// Also turns NaN into 0.
INLINE float unit_range(float value) {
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
    // The last key at or before the time, so that the later side of a step holds.
    uint key = 0;
    for (uint count = clip.key_count; count > 1; count -= count / 2) {
        key += times[key + count / 2] <= wanted.time ? count / 2 : 0;
    }
    uint key_size = KEY_ROWS * skeleton->group_count;
    cursor.key = cursor.next_key = clip.keys + key * key_size;
    if (key + 1 < clip.key_count && wanted.time >= times[key]) {
        float span = times[key + 1] - times[key];
        cursor.next_key += key_size;
        cursor.along = (wanted.time - times[key]) / span;
        cursor.speed = span > SHORTEST_MOTION && isfinite(wanted.rate) ? wanted.rate / span : 0;
    }
    return cursor;
}

// A gait moves between the slot's two places as the speed changes, so it is looked for in both.
INLINE bool crossed_seam(const global BakedClip *clips, Cursor now, float rate, const global Source *before) {
    if (now.clip == NO_INDEX || !clips[now.clip].ends_differ) {
        return false;
    }
    const global Cursor *earlier = &before->cursors[before->cursors[0].clip == now.clip ? 0 : 1];
    return earlier->clip == now.clip && (now.time - earlier->time) * rate < 0;
}

// Returns the time of the fade that the layer starts, or a negative number if it plays on.
INLINE float advance_layer(const global Skeleton *skeleton, const global BakedClip *clips, const global float *times,
                           const global LayerSlot *slot, global Source *now, global Source *before) {
    *before = *now;
    bool wrapped = false;
    for (uint i = 0; i < 2; i++) {
        Cursor cursor = find_keys(skeleton, clips, times, slot->clips[i]);
        bool shows = i == 0 ? slot->mix < 1 || slot->clips[1].index >= skeleton->clip_count : slot->mix > 0;
        wrapped |= shows && (slot->flags & SLOT_LOOPS) && crossed_seam(clips, cursor, slot->clips[i].rate, before);
        now->cursors[i] = cursor;
    }
    bool is_set = now->cursors[0].clip != NO_INDEX, was_set = before->cursors[0].clip != NO_INDEX;
    bool adds = is_set && clips[now->cursors[0].clip].is_additive;
    bool mixes = now->cursors[1].clip != NO_INDEX && clips[now->cursors[1].clip].is_additive == adds;
    now->mix = mixes ? unit_range(slot->mix) : 0;
    now->flags = is_set ? (slot->flags & (SLOT_WHOLE_BODY | SLOT_MODEL_SPACE)) | (adds ? SOURCE_ADDS : 0) : 0;
    now->weight = is_set ? unit_range(slot->weight) : 0;
    now->start = slot->start;
    if (is_set != was_set || now->flags != before->flags || (is_set && now->start != before->start)) {
        return isfinite(slot->blend_time) ? max(slot->blend_time, 0.0f) : 0;
    }
    return is_set && wrapped ? SEAM_BLEND_TIME : -1;
}

// A layer that plays on is the same on both sides of another's change, so that it leaves nothing in the fade.
INLINE void share_unchanged_layers(global Playback *playback, float dt) {
    for (uint layer = 0; layer < LAYER_COUNT; layer++) {
        if (!(playback->changed_layers >> layer & 1)) {
            global Source *before = &playback->before[layer];
            *before = playback->now[layer];
            before->cursors[0].along -= before->cursors[0].speed * dt;
            before->cursors[1].along -= before->cursors[1].speed * dt;
        }
    }
}

INLINE void advance_playback(const global Skeleton *skeleton, const global BakedClip *all_clips,
                             const global float *times, const global PoseControl *control, global Playback *playback,
                             float dt) {
    uint changed_layers = 0;
    float fade_left = playback->fade_left;
    for (uint layer = 0; layer < LAYER_COUNT; layer++) {
        float blend_time = advance_layer(skeleton, all_clips + skeleton->first_clip, times, &control->slots[layer],
                                         &playback->now[layer], &playback->before[layer]);
        playback->blend_times[layer] = blend_time;
        if (blend_time >= 0 && playback->has_played) {
            changed_layers |= 1U << layer;
            fade_left = max(fade_left, blend_time);
        }
    }
    playback->changed_layers = changed_layers;
    if (changed_layers) {
        share_unchanged_layers(playback, dt);
    }
    playback->is_fading = fade_left > 0;
    playback->fade_left = COUNT_DOWN(fade_left, dt);
    playback->has_played = 1;
}
