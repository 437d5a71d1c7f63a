// All that a frame shows of one tick.
#pragma once

#include "session/session.h"
#include "world/capture.h"

// Starts zeroed.
typedef struct TickSnapshot {
    Capture *capture;
    void *state; // the rules'
    uint64_t tick;
} TickSnapshot;

// Call these two after session_advance and after session_conclude.
bool tick_snapshot_begin(TickSnapshot *shot, keel_session *session, bool debug);
void tick_snapshot_finish(TickSnapshot *shot, const keel_session *session);
// Before the session ends.
void tick_snapshot_free(TickSnapshot *shot);

// Two ticks, and how far from the one to the other the present is.
typedef struct TickSnapshotPair {
    const Snapshot *before, *after;
    float blend;
    const void *state; // after
} TickSnapshotPair;

TickSnapshotPair tick_snapshot_pair(const TickSnapshot *before, const TickSnapshot *after, double blend);
