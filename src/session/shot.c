#include "session/shot.h"

#include "world/world.h"

#include <string.h>

bool shot_begin(Shot *shot, keel_session *session, bool debug) {
    shot->capture = shot->capture ? shot->capture : capture_create();
    shot->state = shot->state ? shot->state : allocate(1, session->level.state_size);
    if (!shot->capture || !shot->state) {
        return false;
    }
    shot->tick = world_tick_count(session->world);
    capture_set_debug(shot->capture, debug);
    return capture_begin(shot->capture, session->world);
}

void shot_finish(Shot *shot, const keel_session *session) {
    memcpy(shot->state, session->state, session->level.state_size);
}

void shot_free(Shot *shot) {
    capture_destroy(shot->capture);
    free(shot->state);
    *shot = (Shot){0};
}

ShotPair shot_pair(const Shot *before, const Shot *after, double blend) {
    return (ShotPair){capture_finish(before->capture), capture_finish(after->capture), (float)MIN(MAX(blend, 0), 1),
                      after->state};
}
