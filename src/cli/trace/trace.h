// A file with one line of JSON for each tick that is written to it.
#pragma once

#include "keel/keel.h"

typedef struct Trace Trace;

// The file joins the open set of outputs, which closes it. The path must outlive the trace.
Trace *trace_open(const char *path, bool with_joints);
// Keeps the last tick's events for the next line. Call it after every tick.
bool trace_gather(Trace *trace, const keel_world *world);
// Adds the world as it is now, at the cost of reads from the device.
bool trace_write(Trace *trace, keel_world *world);
// Before the world is destroyed. The trace may be NULL.
void trace_close(Trace *trace);
