// The watched bodies, whose state is read back with each tick.
#pragma once

#include "kernels/physics/query/query.h"
#include "physics/physics.h"

typedef struct Watch {
    keel_body body; // the next tick drops the watch if this was removed
    bool has_state; // the last tick read it back
    WatchedBody state;
} Watch;

// Starts zeroed, except for `physics`.
typedef struct WatchList {
    Physics *physics;
    ARRAY(Watch) watches;
    ARRAY(uint32_t) indices;       // each watch's body, for the device
    ARRAY(uint32_t) watch_of_body; // for each body, the index of its watch plus 1, or 0
    Buffer bodies, watched;
    uint64_t shape_revision; // when removed bodies were last looked for
    size_t offset;           // in the readback
    uint64_t launches;       // the device's launch count when the states were last known to be current
} WatchList;

bool watch_list_set(WatchList *list, uint32_t index, bool watched);
void watch_list_send(WatchList *list, Readback *readback);
void watch_list_collect(WatchList *list, const Readback *readback);
bool watch_list_is_current(const WatchList *list);
// Declares that the kernels launched since it was last current have changed no body.
void watch_list_mark_current(WatchList *list);
// The body as the last tick read it back, ignoring later edits; or NULL.
const WatchedBody *watch_list_last(const WatchList *list, uint32_t index);
void watch_list_free(WatchList *list);
