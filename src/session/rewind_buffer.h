// The last seconds of a session as snapshots, one a beat, to show while it rewinds.
#pragma once

#include "session/tick_snapshot.h"

// Starts zeroed.
typedef struct RewindBuffer {
    TickSnapshot *shots; // a ring
    uint32_t capacity, first, count;
} RewindBuffer;

// The shot that this tick should fill, or NULL. The film is sized by the first `latest` that it is given.
TickSnapshot *rewind_buffer_next(RewindBuffer *rewind_buffer, const keel_session *session, const TickSnapshot *latest);
// UINT64_MAX if it is empty.
uint64_t rewind_buffer_first_tick(const RewindBuffer *rewind_buffer);
// `present` stands for the ticks after its last shot. It must not be empty.
TickSnapshotPair rewind_buffer_view(const RewindBuffer *rewind_buffer, double tick, const TickSnapshot *present);
// Drops the shots after this tick.
void rewind_buffer_cut(RewindBuffer *rewind_buffer, uint64_t tick);
// Before the session ends.
void rewind_buffer_free(RewindBuffer *rewind_buffer);

// A restore replaces the characters' models, which snapshots point to. These two go round it, and point the film at
// the new ones: note the cast before, and recast with a snapshot from after.
typedef struct Casting Casting;
Casting *rewind_buffer_note_cast(const Snapshot *before);
// Frees the casting.
void rewind_buffer_recast(RewindBuffer *rewind_buffer, Casting *casting, const Snapshot *after);
