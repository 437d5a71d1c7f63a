// A snapshot of a session at one tick: the world, and the rules' state.
#pragma once

#include "session/session.h"
#include "world/capture.h"

// Starts zeroed.
typedef struct TickSnapshot {
    Capture *capture;
    void *state; // the rules'
    uint64_t tick;
} TickSnapshot;

// Call the first after session_advance, and the second after session_conclude.
bool tick_snapshot_begin(TickSnapshot *snapshot, keel_session *session, bool debug);
void tick_snapshot_finish(TickSnapshot *snapshot, const keel_session *session);
// Call it before the session ends.
void tick_snapshot_free(TickSnapshot *snapshot);

// Two snapshots to interpolate, and the factor: 0 is `before` and 1 is `after`.
typedef struct TickSnapshotPair {
    const Snapshot *before, *after;
    float blend;
    const void *state; // the rules', as of `after`
} TickSnapshotPair;

TickSnapshotPair tick_snapshot_pair(const TickSnapshot *before, const TickSnapshot *after, double blend);
