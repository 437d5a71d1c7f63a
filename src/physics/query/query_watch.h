// The bodies whose state comes back with each tick.
#pragma once

#include "kernels/physics/query/query.h"
#include "physics/physics.h"

typedef struct Watch {
    keel_body body; // the next tick drops the watch if this was removed
    bool has_state; // the last tick brought it back
    WatchedBody state;
} Watch;

// Starts zeroed but for the device and the physics.
typedef struct WatchList {
    Device *device;
    Physics *physics;
    Program *program;
    ARRAY(Watch) watches;
    ARRAY(uint32_t) indices; // each watch's body, for the device
    ARRAY(uint32_t) places;  // for each body, its watch plus 1
    Buffer index_buffer, state_buffer;
    uint64_t shape_revision; // when removed bodies were last looked for
    size_t offset;           // in the report
    uint64_t launches;       // the device's count when the states were last known to be true
} WatchList;

bool watch_list_set(WatchList *list, uint32_t index, bool watched);
void watch_list_send(WatchList *list, Readback *readback);
void watch_list_collect(WatchList *list, const Readback *readback);
bool watch_list_is_current(const WatchList *list);
// Declares that the kernels launched since it was last current have changed no body.
void watch_list_renew(WatchList *list);
// NULL unless the last tick brought the body back, and it is still so.
const WatchedBody *watch_list_state(const WatchList *list, uint32_t index);
// As the last tick brought it back, whatever has been done to it since; or NULL.
const WatchedBody *watch_list_last(const WatchList *list, uint32_t index);
void watch_list_free(WatchList *list);
