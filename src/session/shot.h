// All that a frame shows of one tick.
#pragma once

#include "session/session.h"
#include "world/capture.h"

// Starts zeroed.
typedef struct Shot {
    Capture *capture;
    void *state; // the rules'
    uint64_t tick;
} Shot;

// Call these two after session_advance and after session_conclude.
bool shot_begin(Shot *shot, keel_session *session, bool debug);
void shot_finish(Shot *shot, const keel_session *session);
// Before the session ends.
void shot_free(Shot *shot);

// Two ticks, and how far from the one to the other the present is.
typedef struct ShotPair {
    const Snapshot *before, *after;
    float blend;
    const void *state; // after
} ShotPair;

ShotPair shot_pair(const Shot *before, const Shot *after, double blend);
