// Copies a world into a snapshot without blocking the tick.
#pragma once

#include "world/snapshot.h"

// Holds one snapshot's memory, and reuses it.
typedef struct Capture Capture;

Capture *capture_create(void);
// Call it before the world is destroyed.
void capture_destroy(Capture *capture);

// Sets whether later snapshots also hold debug data.
void capture_set_debug(Capture *capture, bool is_on);

// Queues the copies. Call it between steps, on the thread that steps. Bones are undefined before the first tick.
bool capture_begin(Capture *capture, keel_world *world);
// About how much memory the last snapshot needs, besides what snapshots share. It does not wait for the copies.
size_t capture_size(const Capture *capture);
// Waits for the copies, on any thread. The snapshot is valid until the next capture_begin, but its characters point to
// the world's models: do not draw them after a restore.
const Snapshot *capture_finish(const Capture *capture);
