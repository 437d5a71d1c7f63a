// Captures a world and its rules' state at one tick.
#include "session/tick_snapshot.h"

#include "world/world.h"

#include <string.h>

bool tick_snapshot_begin(TickSnapshot *snapshot, keel_session *session, bool debug) {
    snapshot->capture = snapshot->capture ? snapshot->capture : capture_create();
    snapshot->state = snapshot->state ? snapshot->state : allocate(1, session->level.state_size);
    if (!snapshot->capture || !snapshot->state) {
        return false;
    }
    snapshot->tick = world_tick_count(session->world);
    capture_set_debug(snapshot->capture, debug);
    return capture_begin(snapshot->capture, session->world);
}

void tick_snapshot_finish(TickSnapshot *snapshot, const keel_session *session) {
    memcpy(snapshot->state, session->state, session->level.state_size);
}

void tick_snapshot_free(TickSnapshot *snapshot) {
    capture_destroy(snapshot->capture);
    free(snapshot->state);
    *snapshot = (TickSnapshot){0};
}

TickSnapshotPair tick_snapshot_pair(const TickSnapshot *before, const TickSnapshot *after, double blend) {
    return (TickSnapshotPair){capture_finish(before->capture), capture_finish(after->capture),
                              (float)MIN(MAX(blend, 0), 1), after->state};
}
