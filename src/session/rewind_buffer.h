// Snapshots of the last seconds of a session, one every session_rewind_interval ticks, to show while it rewinds.
#pragma once

#include "session/tick_snapshot.h"

enum { REWIND_BUFFER_BUDGET = 192 << 20 }; // bytes

typedef struct RewindSlot {
    TickSnapshot snapshot;
    size_t size; // of the largest snapshot that its memory has held
} RewindSlot;

// Starts zeroed.
typedef struct RewindBuffer {
    RewindSlot *slots; // a ring. Those that are not in use may keep their memory
    uint32_t capacity, first, count;
    size_t size; // of all the slots
} RewindBuffer;

// The snapshot that this tick should fill, or NULL. It will be as large as `latest`, which is of the same tick. The
// oldest are dropped to keep within `budget` bytes, but two always remain.
TickSnapshot *rewind_buffer_next(RewindBuffer *rewind_buffer, const keel_session *session, const TickSnapshot *latest,
                                 size_t budget);
// UINT64_MAX if it is empty.
uint64_t rewind_buffer_first_tick(const RewindBuffer *rewind_buffer);
// The two snapshots around `tick`; `present` follows the buffer's last. The buffer must not be empty.
TickSnapshotPair rewind_buffer_view(const RewindBuffer *rewind_buffer, double tick, const TickSnapshot *present);
// Drops the snapshots after this tick.
void rewind_buffer_truncate(RewindBuffer *rewind_buffer, uint64_t tick);
// Call it before the session ends.
void rewind_buffer_free(RewindBuffer *rewind_buffer);

// A restore replaces the characters' models, which snapshots point to. List the models before the restore, and remap
// the buffer with a snapshot from after it.
typedef struct ModelList ModelList;
ModelList *rewind_buffer_list_models(const Snapshot *before);
// Frees the list.
void rewind_buffer_remap_models(RewindBuffer *rewind_buffer, ModelList *old_models, const Snapshot *after);
