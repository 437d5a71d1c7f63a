// The last tick's answers to a scene's queries.
#pragma once

#include "cli/trace_values.h"

// Writes "queries", if the scene has any.
bool trace_queries(TraceWriter *writer, const keel_world *world);
