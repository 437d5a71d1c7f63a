// What a system's snapshot hook may use of a capture.
#pragma once

#include "world/snapshot.h"
#include "world/system.h"

struct Capture {
    Snapshot snapshot;
    Fence fence; // for buffer_read_later
    bool wants_debug;
    void *memories[MAX_SYSTEMS]; // by row
};
