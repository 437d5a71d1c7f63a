#include "sprite/flipbook.h"

#include "sprite/random.h"

#include <stdio.h>
#include <strings.h>

const char *const PLAY_MODE_NAMES[] = {"NORMAL",        "REVERSED",    "LOOP", "LOOP_REVERSED",
                                       "LOOP_PINGPONG", "LOOP_RANDOM", NULL};

// Six ticks of 1/60 s add up to a hair less than 0.1 s in binary, and must still turn the frame.
static uint64_t whole_frames(double phase) {
    return phase > 0 ? (uint64_t)MIN(phase + 1e-4, 1e18) : 0;
}

uint32_t play_mode_frame(PlayMode mode, uint32_t count, double phase, uint32_t seed) {
    if (count < 2) {
        return 0;
    }
    uint64_t step = whole_frames(phase);
    uint32_t last = count - 1;
    switch (mode) {
    case PLAY_NORMAL:
        return (uint32_t)MIN(step, last);
    case PLAY_REVERSED:
        return last - (uint32_t)MIN(step, last);
    case PLAY_LOOP_REVERSED:
        return last - (uint32_t)(step % count);
    case PLAY_LOOP_PINGPONG:
        step %= 2 * last;
        return (uint32_t)(step < count ? step : 2 * last - step);
    case PLAY_LOOP_RANDOM:
        return sprite_mix(seed, (uint32_t)step) % count;
    default:
        return (uint32_t)(step % count);
    }
}

bool flipbooks_create(Flipbooks *set, const Atlas *atlas) {
    *set = (Flipbooks){.atlas = atlas, .books = NEW(Flipbook, atlas->animations.count)};
    for (uint32_t i = 0; set->books && i < atlas->animations.count; i++) {
        set->books[i] = (Flipbook){DEFAULT_FRAME_DURATION, PLAY_LOOP};
    }
    return set->books != NULL;
}

static uint32_t find_version(const Flipbooks *set, const char *name, const char *ending) {
    char whole[1024];
    bool fits = snprintf(whole, sizeof whole, "%s%s%s%s", set->folder ? set->folder : "", set->folder ? "/" : "", name,
                         ending) < (int)sizeof whole;
    if (!fits || !set->atlas) {
        return SPRITE_NONE;
    }
    uint32_t found = atlas_find(set->atlas, whole);
    for (uint32_t i = 0; found == SPRITE_NONE && set->takes_any_case && i < set->atlas->animations.count; i++) {
        found = strcasecmp(set->atlas->animations.items[i].name, whole) == 0 ? i : SPRITE_NONE;
    }
    return found;
}

FlipbookPair flipbooks_find(const Flipbooks *set, const char *name) {
    uint32_t right = find_version(set, name, "_right"), left = find_version(set, name, "_left");
    if (right == SPRITE_NONE || left == SPRITE_NONE) {
        right = left = find_version(set, name, "");
    }
    return (FlipbookPair){{[FACING_RIGHT] = right, [FACING_LEFT] = left}};
}

bool flipbooks_set(Flipbooks *set, const char *name, Flipbook book) {
    static const char *const endings[] = {"", "_right", "_left"};
    bool exists = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        uint32_t found = find_version(set, name, endings[i]);
        if (found != SPRITE_NONE) {
            set->books[found] = book;
            exists = true;
        }
    }
    return exists;
}

static uint32_t current_book(const Playback *playback) {
    return playback->pair.books[playback->facing == FACING_LEFT];
}

void playback_start(Playback *playback, FlipbookPair pair) {
    playback->pair = pair;
    playback->phase = 0;
}

void playback_advance(Playback *playback, const Flipbooks *set, float seconds) {
    playback->phase += (double)seconds / set->books[current_book(playback)].frame_duration;
}

const char *playback_name(const Playback *playback, const Flipbooks *set) {
    return set->atlas->animations.items[current_book(playback)].name;
}

uint32_t playback_frame(const Playback *playback, const Flipbooks *set) {
    uint32_t book = current_book(playback), count = set->atlas->animations.items[book].count;
    return play_mode_frame(set->books[book].mode, count, playback->phase, playback->seed);
}

uint32_t playback_region(const Playback *playback, const Flipbooks *set) {
    return atlas_frame(set->atlas, current_book(playback), playback_frame(playback, set));
}

bool playback_finished(const Playback *playback, const Flipbooks *set) {
    return whole_frames(playback->phase) >= set->atlas->animations.items[current_book(playback)].count;
}
