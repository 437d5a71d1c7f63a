// Flip-books: an atlas's animations with a pace and a play mode, and the plain state of one that is playing.
#pragma once

#include "sprite/atlas.h"

typedef enum PlayMode {
    PLAY_NORMAL,
    PLAY_REVERSED,
    PLAY_LOOP,
    PLAY_LOOP_REVERSED,
    PLAY_LOOP_PINGPONG,
    PLAY_LOOP_RANDOM,
    PLAY_MODE_COUNT
} PlayMode;

// As files spell them, then NULL.
extern const char *const PLAY_MODE_NAMES[PLAY_MODE_COUNT + 1];

// Which of `count` frames shows after `phase` frame durations.
uint32_t play_mode_frame(PlayMode mode, uint32_t count, double phase, uint32_t seed);

#define DEFAULT_FRAME_DURATION 0.1f

typedef struct Flipbook {
    float frame_duration; // s, above 0
    PlayMode mode;
} Flipbook;

// There is a book for each animation, with the same index, so atlas_find says whether one exists.
typedef struct Flipbooks {
    const Atlas *atlas;  // not owned
    Flipbook *books;     // the owner frees them
    bool takes_any_case; // "idle" finds "Idle", if there is no "idle"
    const char *folder;  // or NULL: "dog" makes "idle" stand for "dog/idle"
} Flipbooks;

// Every book starts as a loop at the default pace.
bool flipbooks_create(Flipbooks *set, const Atlas *atlas);

typedef enum Facing { FACING_RIGHT, FACING_LEFT } Facing;

// The book for each facing. Both are SPRITE_NONE, or neither.
typedef struct FlipbookPair {
    uint32_t books[2];
} FlipbookPair;

// NAME_right and NAME_left if both exist, else NAME for both. Look names up once, at load.
FlipbookPair flipbooks_find(const Flipbooks *set, const char *name);
// Sets NAME, NAME_right and NAME_left, where they exist. False if none does; it sets no error.
bool flipbooks_set(Flipbooks *set, const char *name, Flipbook book);

static inline bool flipbook_exists(FlipbookPair pair) {
    return pair.books[0] != SPRITE_NONE;
}

// It has no pointers and no padding, so it can be hashed and saved as bytes.
typedef struct Playback {
    double phase; // in frames, not seconds, so that turning round keeps the frame even if the two paces differ
    FlipbookPair pair;
    uint32_t facing; // a Facing; set it at any time
    uint32_t seed;   // for PLAY_LOOP_RANDOM
} Playback;

// Starts from the first frame, keeping the facing. The pair must exist, here and in the calls below.
void playback_start(Playback *playback, FlipbookPair pair);
void playback_advance(Playback *playback, const Flipbooks *set, float seconds);
// The animation that shows, such as "walk_left", and its frame, from 0.
const char *playback_name(const Playback *playback, const Flipbooks *set);
uint32_t playback_frame(const Playback *playback, const Flipbooks *set);
// The atlas's region to show.
uint32_t playback_region(const Playback *playback, const Flipbooks *set);
// Whether every frame has had its time. A loop has then played once, and plays on.
bool playback_finished(const Playback *playback, const Flipbooks *set);
