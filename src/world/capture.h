// Copies a world into a snapshot without making its tick wait.
#pragma once

#include "world/snapshot.h"

// Holds one snapshot's memory, and reuses it.
typedef struct Capture Capture;

Capture *capture_create(void);
// Before the world is destroyed.
void capture_destroy(Capture *capture);

// Queues the copies. Call it between steps, on the thread that steps. Joints mean nothing before the first tick.
bool capture_begin(Capture *capture, keel_world *world);
// Waits for the copies, on any thread. The snapshot lasts until the next capture_begin.
const Snapshot *capture_finish(const Capture *capture);
