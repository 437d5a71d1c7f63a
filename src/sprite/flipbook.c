// Finds flip-books by name, and works out which frame shows.
#include "sprite/flipbook.h"

#include "sprite/random.h"

#include <stdio.h>
#include <strings.h>

const char *const PLAY_MODE_NAMES[] = {"NORMAL",        "REVERSED",    "LOOP", "LOOP_REVERSED",
                                       "LOOP_PINGPONG", "LOOP_RANDOM", NULL};

// Rounds down with a tolerance: six ticks of 1/60 s sum to just under 0.1 s, and must still reach the next frame.
static uint64_t whole_frames(double phase) {
    return phase > 0 ? (uint64_t)MIN(phase + 1e-4, 1e18) : 0;
}

uint32_t play_mode_frame(keel_play_mode mode, uint32_t count, double phase, uint32_t seed) {
    if (count < 2) {
        return 0;
    }
    uint64_t step = whole_frames(phase);
    uint32_t last = count - 1;
    switch (mode) {
    case KEEL_PLAY_NORMAL:
        return (uint32_t)MIN(step, last);
    case KEEL_PLAY_REVERSED:
        return last - (uint32_t)MIN(step, last);
    case KEEL_PLAY_LOOP_REVERSED:
        return last - (uint32_t)(step % count);
    case KEEL_PLAY_LOOP_PINGPONG:
        step %= 2 * last;
        return (uint32_t)(step < count ? step : 2 * last - step);
    case KEEL_PLAY_LOOP_RANDOM:
        return splitmix(seed, (uint32_t)step) % count;
    default:
        return (uint32_t)(step % count);
    }
}

bool flipbooks_create(Flipbooks *set, const Atlas *atlas) {
    *set = (Flipbooks){.atlas = atlas, .books = NEW(Flipbook, atlas->animations.count)};
    for (uint32_t i = 0; set->books && i < atlas->animations.count; i++) {
        set->books[i] = (Flipbook){DEFAULT_FRAME_DURATION, KEEL_PLAY_LOOP};
    }
    return set->books != NULL;
}

static uint32_t find_with_suffix(const Flipbooks *set, const char *name, const char *suffix) {
    char full_name[1024];
    bool fits = snprintf(full_name, sizeof full_name, "%s%s%s%s", set->folder ? set->folder : "",
                         set->folder ? "/" : "", name, suffix) < (int)sizeof full_name;
    if (!fits || !set->atlas) {
        return SPRITE_NONE;
    }
    uint32_t found = atlas_find(set->atlas, full_name);
    for (uint32_t i = 0; found == SPRITE_NONE && set->ignores_case && i < set->atlas->animations.count; i++) {
        found = strcasecmp(set->atlas->animations.items[i].name, full_name) == 0 ? i : SPRITE_NONE;
    }
    return found;
}

FlipbookPair flipbooks_find(const Flipbooks *set, const char *name) {
    uint32_t right = find_with_suffix(set, name, "_right"), left = find_with_suffix(set, name, "_left");
    if (right == SPRITE_NONE || left == SPRITE_NONE) {
        right = left = find_with_suffix(set, name, "");
    }
    return (FlipbookPair){{[FACING_RIGHT] = right, [FACING_LEFT] = left}};
}

bool flipbooks_set(Flipbooks *set, const char *name, Flipbook book) {
    static const char *const suffixes[] = {"", "_right", "_left"};
    bool exists = false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        uint32_t found = find_with_suffix(set, name, suffixes[i]);
        if (found != SPRITE_NONE) {
            set->books[found] = book;
            exists = true;
        }
    }
    return exists;
}

static uint32_t current_book(const FlipbookPlayback *playback) {
    return playback->pair.books[playback->facing == FACING_LEFT];
}

void playback_start(FlipbookPlayback *playback, FlipbookPair pair) {
    playback->pair = pair;
    playback->phase = 0;
}

void playback_advance(FlipbookPlayback *playback, const Flipbooks *set, float seconds) {
    playback->phase += (double)seconds / set->books[current_book(playback)].frame_duration;
}

const char *playback_name(const FlipbookPlayback *playback, const Flipbooks *set) {
    return set->atlas->animations.items[current_book(playback)].name;
}

uint32_t playback_frame(const FlipbookPlayback *playback, const Flipbooks *set) {
    uint32_t book = current_book(playback), count = set->atlas->animations.items[book].count;
    return play_mode_frame(set->books[book].mode, count, playback->phase, playback->seed);
}

uint32_t playback_region(const FlipbookPlayback *playback, const Flipbooks *set) {
    return atlas_frame(set->atlas, current_book(playback), playback_frame(playback, set));
}

bool playback_finished(const FlipbookPlayback *playback, const Flipbooks *set) {
    return whole_frames(playback->phase) >= set->atlas->animations.items[current_book(playback)].count;
}
