// Flip-books: an atlas's animations, each with a frame duration and a play mode, and the state of one that is playing.
#pragma once

#include "keel/sprite.h"
#include "sprite/atlas.h"

enum { PLAY_MODE_COUNT = KEEL_PLAY_LOOP_RANDOM + 1 };

// The modes' names in files, ending with NULL.
extern const char *const PLAY_MODE_NAMES[PLAY_MODE_COUNT + 1];

// Which of `count` frames shows after `phase` frame durations.
uint32_t play_mode_frame(keel_play_mode mode, uint32_t count, double phase, uint32_t seed);

#define DEFAULT_FRAME_DURATION 0.1f

typedef struct Flipbook {
    float frame_duration; // s, above 0
    keel_play_mode mode;
} Flipbook;

// One flip-book for each of an atlas's animations, with the same index.
typedef struct Flipbooks {
    const Atlas *atlas; // not owned
    Flipbook *books;    // the owner frees them
    bool ignores_case;  // "idle" finds "Idle", if there is no "idle"
    const char *folder; // or NULL: "dog" makes "idle" stand for "dog/idle"
} Flipbooks;

// Every flip-book starts as a loop with the default frame duration.
bool flipbooks_create(Flipbooks *set, const Atlas *atlas);

typedef enum Facing { FACING_RIGHT, FACING_LEFT } Facing;

// The flip-book for each Facing. Both are SPRITE_NONE, or neither is.
typedef struct FlipbookPair {
    uint32_t books[2];
} FlipbookPair;

// Finds NAME_right and NAME_left if both exist, else NAME for both facings. It compares strings, so call it at load.
FlipbookPair flipbooks_find(const Flipbooks *set, const char *name);
// Sets NAME, NAME_right and NAME_left, where they exist. False if none does; it sets no error.
bool flipbooks_set(Flipbooks *set, const char *name, Flipbook book);

static inline bool flipbook_exists(FlipbookPair pair) {
    return pair.books[FACING_RIGHT] != SPRITE_NONE;
}

// It has no pointers and no padding, so it can be hashed and saved as bytes.
typedef struct FlipbookPlayback {
    double phase; // in frames, not seconds, so that a change of facing keeps the frame even if durations differ
    FlipbookPair pair;
    uint32_t facing; // a Facing; set it at any time
    uint32_t seed;   // for KEEL_PLAY_LOOP_RANDOM
} FlipbookPlayback;

// Starts from the first frame, keeping the facing. The pair must exist, here and in the calls below.
void playback_start(FlipbookPlayback *playback, FlipbookPair pair);
void playback_advance(FlipbookPlayback *playback, const Flipbooks *set, float seconds);
// The animation that shows, such as "walk_left", and its frame, from 0.
const char *playback_name(const FlipbookPlayback *playback, const Flipbooks *set);
uint32_t playback_frame(const FlipbookPlayback *playback, const Flipbooks *set);
// The atlas's region to show.
uint32_t playback_region(const FlipbookPlayback *playback, const Flipbooks *set);
// Whether the last frame has ended. For a loop, that is after its first cycle.
bool playback_finished(const FlipbookPlayback *playback, const Flipbooks *set);
