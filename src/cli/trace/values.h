// Vectors and rotations as a trace shows them: in two dimensions a vector has two numbers, and a rotation is one.
#pragma once

#include "cli/json_writer.h"
#include "keel/keel.h"

typedef struct TraceWriter {
    JsonWriter json;
    uint32_t dimensions;
} TraceWriter;

// NULL is null.
void trace_vector(TraceWriter *writer, const char *key, const keel_vec3 *vector);
// A quaternion, or degrees from -180 to 180.
void trace_rotation(TraceWriter *writer, const char *key, keel_quat rotation);
// In degrees a second.
void trace_angular_velocity(TraceWriter *writer, const char *key, keel_vec3 radians_per_second);
