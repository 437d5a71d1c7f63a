#include "cli/trace/values.h"

#include "base/vector.h"

void trace_vector(TraceWriter *writer, const char *key, const keel_vec3 *vector) {
    if (vector) {
        writer_floats(&writer->json, key, (const float[]){vector->x, vector->y, vector->z}, (int)writer->dimensions);
    } else {
        writer_text(&writer->json, key, NULL);
    }
}

void trace_rotation(TraceWriter *writer, const char *key, keel_quat rotation) {
    const keel_quat q = rotation;
    if (writer->dimensions == 2) {
        writer_float(&writer->json, key, (float)remainder(atan2((double)q.z, (double)q.w) * 360 / M_PI, 360));
    } else {
        writer_floats(&writer->json, key, (const float[]){q.x, q.y, q.z, q.w}, 4);
    }
}

void trace_angular_velocity(TraceWriter *writer, const char *key, keel_vec3 radians_per_second) {
    keel_vec3 spin = {glm_deg(radians_per_second.x), glm_deg(radians_per_second.y), glm_deg(radians_per_second.z)};
    if (writer->dimensions == 2) {
        writer_float(&writer->json, key, spin.z);
    } else {
        trace_vector(writer, key, &spin);
    }
}
