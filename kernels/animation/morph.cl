// Morph weights: blended through the layers and faded by the same rules as bones, from the same playbacks.
#pragma once

#include "kernels/animation/fade.cl"
#include "kernels/animation/held_morph.h"

typedef struct MorphSource {
    const global Morph *morph;
    const global Skeleton *skeleton;
    const global BakedClip *clips; // the skeleton's
    const global float *times;
} MorphSource;

INLINE float sample_cursor(const MorphSource *from, const global Cursor *cursor, float ahead) {
    if (cursor->clip >= from->skeleton->clip_count) {
        return from->morph->rest;
    }
    BakedClip clip = from->clips[cursor->clip];
    const global float *weights = from->times + clip.first_time + clip.key_count + from->morph->index;
    uint key_size = KEY_ROWS * from->skeleton->group_count, last = clip.key_count - 1;
    float a = weights[min((cursor->key - clip.keys) / key_size, last) * from->morph->count];
    float b = weights[min((cursor->next_key - clip.keys) / key_size, last) * from->morph->count];
    return a + (b - a) * (cursor->alpha + cursor->speed * ahead);
}

// As take_share, for one morph.
INLINE float take_morph_share(const global Morph *morph, const global Source *sources, uint layer, float *uncovered) {
    float allowed = morph->affinity > layer ? 1 : morph->affinity == layer ? morph->bone_weight : 0;
    float share = (sources[layer].flags & SLOT_WHOLE_BODY ? 1 : allowed) * sources[layer].weight;
    if (!(sources[layer].flags & SOURCE_ADDITIVE)) {
        share *= *uncovered;
        *uncovered -= share;
    }
    return share;
}

OUTLINE float sample_morph(const MorphSource *from, const global Source *sources, float ahead) {
    float sum = 0, uncovered = 1;
    for (uint layer = LAYER_COUNT; layer-- > 0;) {
        const global Source *source = sources + layer;
        float share = take_morph_share(from->morph, sources, layer, &uncovered);
        float side = side_share(sources, layer);
        for (uint i = 0; i < (side > 0 ? 4 : 2); i++) {
            const global Source *pair = i < 2 ? source : sources + SIDE_SOURCE;
            float part = share * (i < 2 ? 1 - side : side) * (i % 2 == 0 ? 1 - pair->mix : pair->mix);
            sum += part > 0 ? part * sample_cursor(from, &pair->cursors[i % 2], ahead) : 0;
        }
    }
    return sum + uncovered * from->morph->rest;
}

// As apply_fade's offset.
INLINE float morph_fade_offset(MorphFade fade, float left) {
    float remaining = left / max(fade.time, 1e-6f), squared = remaining * remaining;
    return left > 0
               ? fade.offset * squared * (3 - 2 * remaining) + fade.velocity * (fade.time - left) * squared * squared
               : 0;
}

// As changed_blend_time.
INLINE float morph_blend_time(const global Morph *morph, const global Playback *playback) {
    float uncovered_now = 1, uncovered_before = 1;
    for (uint layer = LAYER_COUNT; layer-- > 0;) {
        float shares = take_morph_share(morph, playback->now, layer, &uncovered_now) +
                       take_morph_share(morph, playback->before, layer, &uncovered_before);
        if (playback->changed_layers >> layer & 1 && shares > 0) {
            return playback->blend_times[layer];
        }
    }
    return -1;
}

// From the new source to what is shown, `ahead` seconds after the last tick.
INLINE float morph_offset(const MorphSource *from, const global Playback *playback, MorphFade running, float dt,
                          float ahead) {
    return sample_morph(from, playback->before, ahead) + morph_fade_offset(running, running.left - ahead) -
           sample_morph(from, playback->now, ahead - dt);
}

// It runs after the playbacks have advanced.
KERNEL blend_morphs(const global uint *halt, uint count, float dt, const global Instance *instances,
                    const global Skeleton *skeletons, const global BakedClip *clips, const global float *times,
                    const global Playback *playbacks, const global HeldMorph *holds, global Morph *morphs,
                    global float *weights) {
    FOR_EACH (i, *halt ? 0 : count) {
        global Morph *morph = morphs + i;
        if (!morph->count) {
            continue;
        }
        const global Playback *playback = playbacks + morph->instance;
        const global Skeleton *skeleton = skeletons + instances[morph->instance].skeleton;
        const MorphSource from = {morph, skeleton, clips + skeleton->first_clip, times};
        MorphFade fade = {0, 0, 0, 0};
        if (playback->is_fading) {
            fade = morph->fade;
            float time = playback->changed_layers ? morph_blend_time(morph, playback) : -1;
            if (time >= 0) {
                float offset = morph_offset(&from, playback, fade, dt, 0);
                float later = morph_offset(&from, playback, fade, dt, VELOCITY_STEP);
                fade = (MorphFade){offset, (later - offset) / VELOCITY_STEP, time, time};
                float most = MAX_MORPH_SWING / max(time, 1e-6f);
                fade.velocity = clamp(fade.velocity, -most, most);
            }
            fade.left = COUNT_DOWN(fade.left, dt);
        }
        morph->fade = fade;
        float animated = sample_morph(&from, playback->now, 0) + morph_fade_offset(fade, fade.left);
        weights[i] = animated * (1 - holds[i].share) + holds[i].weight;
    }
}
