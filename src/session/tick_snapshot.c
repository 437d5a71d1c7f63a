#include "session/tick_snapshot.h"

#include "world/world.h"

#include <string.h>

bool tick_snapshot_begin(TickSnapshot *shot, keel_session *session, bool debug) {
    shot->capture = shot->capture ? shot->capture : capture_create();
    shot->state = shot->state ? shot->state : allocate(1, session->level.state_size);
    if (!shot->capture || !shot->state) {
        return false;
    }
    shot->tick = world_tick_count(session->world);
    capture_set_debug(shot->capture, debug);
    return capture_begin(shot->capture, session->world);
}

void tick_snapshot_finish(TickSnapshot *shot, const keel_session *session) {
    memcpy(shot->state, session->state, session->level.state_size);
}

void tick_snapshot_free(TickSnapshot *shot) {
    capture_destroy(shot->capture);
    free(shot->state);
    *shot = (TickSnapshot){0};
}

TickSnapshotPair tick_snapshot_pair(const TickSnapshot *before, const TickSnapshot *after, double blend) {
    return (TickSnapshotPair){capture_finish(before->capture), capture_finish(after->capture),
                              (float)MIN(MAX(blend, 0), 1), after->state};
}
