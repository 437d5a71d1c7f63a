// A file with one line of JSON for each tick that is written to it.
#pragma once

#include "keel/keel.h"

typedef struct Trace Trace;

// The path must outlive it.
Trace *trace_open(const char *path, bool with_joints);
// Keeps the last tick's events for the next line. Call it after every tick.
bool trace_gather(Trace *trace, const keel_world *world);
// Adds the world as it is now, at the cost of reads from the device.
bool trace_write(Trace *trace, keel_world *world);
// Before the world is destroyed. False if the file could not be finished. The trace may be NULL.
bool trace_close(Trace *trace);
