// The last tick's results for a scene's queries.
#pragma once

#include "cli/trace/values.h"

// Writes "queries", if the scene has any.
bool trace_queries(TraceWriter *writer, const keel_world *world);
