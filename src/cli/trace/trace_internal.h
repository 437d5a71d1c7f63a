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
// Writes "rotation": a quaternion, or in 2D degrees from -180 to 180.
void trace_rotation(TraceWriter *writer, keel_quat q);
// Writes a label and frees it. False for NULL, which is written as null.
bool trace_label(TraceWriter *writer, const char *key, char *label);

// These two write the last tick's events, as items of a list.
bool trace_events(TraceWriter *writer, const keel_world *world);
bool trace_npc_events(TraceWriter *writer, const keel_world *world);
bool trace_npcs(TraceWriter *writer, const keel_world *world);
// Writes "queries", if the scene has any.
bool trace_queries(TraceWriter *writer, const keel_world *world);
// The state of each joint that has a name. It writes nothing if there is none.
bool trace_joints(TraceWriter *writer, keel_world *world);
