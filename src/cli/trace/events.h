// The events of the ticks since a trace's last line.
#pragma once

#include "base/memory.h"
#include "cli/trace/values.h"

// Starts zeroed.
typedef ARRAY(struct TracedEvent) EventLog;

// Adds the last tick's. They are named now, since a body may be gone by the time that they are written.
bool event_log_gather(EventLog *log, const keel_world *world);
// Writes "events", and empties the log.
void event_log_write(EventLog *log, TraceWriter *writer);
void event_log_free(EventLog *log);
