// The last seconds of a session as snapshots, one a beat, to show while it rewinds.
#pragma once

#include "session/shot.h"

// Starts zeroed.
typedef struct Film {
    Shot *shots; // a ring
    uint32_t capacity, first, count;
} Film;

// The shot that this tick should fill, or NULL. The film is sized by the first `latest` that it is given.
Shot *film_next(Film *film, const keel_session *session, const Shot *latest);
// UINT64_MAX if it is empty.
uint64_t film_first_tick(const Film *film);
// `present` stands for the ticks after its last shot. It must not be empty.
ShotPair film_view(const Film *film, double tick, const Shot *present);
// Drops the shots after this tick.
void film_cut(Film *film, uint64_t tick);
// Before the session ends.
void film_free(Film *film);

// A restore replaces the characters' models, which snapshots point to. These two go round it, and point the film at
// the new ones: note the cast before, and recast with a snapshot from after.
typedef struct Casting Casting;
Casting *film_note_cast(const Snapshot *before);
// Frees the casting.
void film_recast(Film *film, Casting *casting, const Snapshot *after);
