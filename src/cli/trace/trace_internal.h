// What the parts of a trace's line share.
#pragma once

#include "cli/json_writer.h"
#include "world/world.h"

typedef struct TraceWriter {
    JsonWriter json;
    uint32_t dimensions;
} TraceWriter;

// It has as many numbers as the world has dimensions. NULL is null.
void trace_vector(TraceWriter *writer, const char *key, const keel_vec3 *vector);
// Writes a label and frees it. False for NULL, which is written as null.
bool trace_label(TraceWriter *writer, const char *key, char *label);

// These two write the last tick's events, as items of a list.
bool trace_events(TraceWriter *writer, const keel_world *world);
bool trace_npc_events(TraceWriter *writer, const keel_world *world);
bool trace_npcs(TraceWriter *writer, const keel_world *world);
// Writes "queries", if the scene has any.
bool trace_queries(TraceWriter *writer, const keel_world *world);
