// A trace's NPCs, and their events since its last line.
#pragma once

#include "base/memory.h"
#include "cli/trace/values.h"

// Starts zeroed.
typedef ARRAY(struct TracedNpcEvent) NpcEventLog;

// Adds the last tick's.
bool npc_log_gather(NpcEventLog *log, const keel_world *world);
// Writes "npcs" and "npc_events" if the world has ever had an NPC, and empties the log.
bool trace_npcs(NpcEventLog *log, TraceWriter *writer, const keel_world *world);
void npc_log_free(NpcEventLog *log);
