// Copies a world into a snapshot without making its tick wait.
#pragma once

#include "world/snapshot.h"

// Holds one snapshot's memory, and reuses it.
typedef struct Capture Capture;

Capture *capture_create(void);
// Before the world is destroyed.
void capture_destroy(Capture *capture);

// Whether later snapshots also hold what the debug view needs.
void capture_set_debug(Capture *capture, bool is_on);

// Queues the copies. Call it between steps, on the thread that steps. Joints mean nothing before the first tick.
bool capture_begin(Capture *capture, keel_world *world);
// Waits for the copies, on any thread. The snapshot lasts until the next capture_begin, but its characters point into
// the world: do not draw those once a save has been restored.
const Snapshot *capture_finish(const Capture *capture);
