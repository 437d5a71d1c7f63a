#include "cli/trace/trace.h"

#include "asset/rig/rig.h"
#include "base/vector.h"
#include "cli/output.h"
#include "cli/pose_json.h"
#include "cli/trace/trace_internal.h"
#include "world/capture.h"

// The events since the last line. They are formatted at their tick, since a body may be gone by the next line.
typedef struct EventLog {
    TraceWriter writer;
    char *text;
    size_t size;
} EventLog;

struct Trace {
    const char *path;
    TraceWriter writer;
    EventLog events, npc_events;
    Capture *capture; // NULL without joints
};

static bool log_open(EventLog *log) {
    log->writer.json = (JsonWriter){open_memstream(&log->text, &log->size), .depth = 1};
    return log->writer.json.file || FAIL("out of memory");
}

static void log_close(EventLog *log) {
    if (log->writer.json.file) {
        fclose(log->writer.json.file);
    }
    free(log->text);
}

// Writes the log as a list, and empties it.
static bool write_log(Trace *trace, const char *key, EventLog *log) {
    bool ok = output_flush(log->writer.json.file, trace->path);
    writer_begin_list(&trace->writer.json, key);
    fwrite(log->text, 1, log->size, trace->writer.json.file);
    writer_end(&trace->writer.json);
    log->writer.json.needs_comma = false;
    return ok && fseek(log->writer.json.file, 0, SEEK_SET) == 0;
}

Trace *trace_open(const char *path, bool with_joints) {
    Trace *trace = NEW(Trace, 1);
    if (!trace) {
        return NULL;
    }
    trace->path = path;
    if (!log_open(&trace->events) || !log_open(&trace->npc_events) ||
        (with_joints && !(trace->capture = capture_create())) ||
        !(trace->writer.json.file = output_open(path, OUTPUT_TRACE))) {
        trace_close(trace);
        return NULL;
    }
    return trace;
}

void trace_close(Trace *trace) {
    if (!trace) {
        return;
    }
    capture_destroy(trace->capture);
    log_close(&trace->events);
    log_close(&trace->npc_events);
    free(trace);
}

void trace_vector(TraceWriter *writer, const char *key, const keel_vec3 *vector) {
    if (vector) {
        writer_floats(&writer->json, key, (const float[]){vector->x, vector->y, vector->z}, (int)writer->dimensions);
    } else {
        writer_text(&writer->json, key, NULL);
    }
}

bool trace_label(TraceWriter *writer, const char *key, char *label) {
    bool ok = label != NULL;
    writer_text(&writer->json, key, label);
    free(label);
    return ok;
}

void trace_rotation(TraceWriter *writer, keel_quat q) {
    if (writer->dimensions == 2) {
        writer_float(&writer->json, "rotation", (float)remainder(atan2((double)q.z, (double)q.w) * 360 / M_PI, 360));
    } else {
        writer_floats(&writer->json, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
    }
}

// Angles are in degrees. In 2D, a rotation and an angular velocity are one number each.
static void write_body(TraceWriter *writer, const char *name, const keel_body_state *body) {
    keel_vec3 spin = {glm_deg(body->angular_velocity.x), glm_deg(body->angular_velocity.y),
                      glm_deg(body->angular_velocity.z)};
    writer_begin_object(&writer->json, name);
    trace_vector(writer, "position", &body->position);
    trace_rotation(writer, body->rotation);
    trace_vector(writer, "velocity", &body->velocity);
    if (writer->dimensions == 2) {
        writer_float(&writer->json, "angular_velocity", spin.z);
    } else {
        trace_vector(writer, "angular_velocity", &spin);
    }
    writer_bool(&writer->json, "asleep", body->asleep);
    writer_end(&writer->json);
}

static bool write_bodies(TraceWriter *writer, keel_world *world) {
    uint32_t count;
    const Named *bodies = world_named_bodies(world, &count);
    writer_begin_object(&writer->json, "bodies");
    for (uint32_t i = 0; i < count; i++) {
        keel_body_state state = KEEL_BODY_STATE;
        if (!keel_body_get(world, (keel_body){world_public_id(world, bodies[i].id)}, &state)) {
            return false;
        }
        write_body(writer, bodies[i].name, &state);
    }
    writer_end(&writer->json);
    return true;
}

static void write_character_state(TraceWriter *writer, const keel_character_state *state) {
    trace_vector(writer, "position", &state->position);
    trace_vector(writer, "velocity", &state->velocity);
    writer_bool(&writer->json, "grounded", state->grounded);
    writer_bool(&writer->json, "ragdoll", state->ragdoll);
    writer_begin_object(&writer->json, "layers");
    for (size_t layer = 0; LAYER_NAMES[layer]; layer++) {
        writer_text(&writer->json, LAYER_NAMES[layer], state->layers[layer]);
    }
    writer_end(&writer->json);
    if (state->reaction) {
        writer_text(&writer->json, "reaction", state->reaction);
    }
}

// Before the first tick they are at the origin, as the bones are.
static void write_attachments(JsonWriter *json, const keel_world *world, keel_figure figure) {
    keel_attachment attachments[KEEL_MAX_ATTACHMENTS];
    for (uint32_t i = 0, count = keel_attachment_list(world, figure, attachments, KEEL_MAX_ATTACHMENTS); i < count;
         i++) {
        keel_attachment_def def = KEEL_ATTACHMENT_DEFAULTS;
        keel_attachment_state state = KEEL_ATTACHMENT_STATE;
        keel_attachment_get_def(world, attachments[i], &def);
        keel_attachment_get(world, attachments[i], &state);
        writer_floats(json, def.name, vec3_from_keel(state.position).raw, 3);
    }
}

// The snapshot is NULL without joints.
static bool write_characters(TraceWriter *writer, const keel_world *world, const Snapshot *snapshot) {
    writer_begin_object(&writer->json, "characters");
    for (uint32_t i = 0; i < world_character_end(world); i++) {
        keel_character character = world_character_at(world, i);
        keel_character_state state = KEEL_CHARACTER_STATE;
        if (!character.id) {
            continue;
        }
        char *label = keel_character_get(world, character, &state) ? world_character_label(world, character) : NULL;
        if (!label) {
            return false;
        }
        writer_begin_object(&writer->json, label);
        free(label);
        write_character_state(writer, &state);
        const SnapshotCharacter *drawn = snapshot ? &snapshot->characters[i] : NULL;
        if (drawn && drawn->model) {
            writer_begin_object(&writer->json, "joints");
            write_bone_members(&writer->json, drawn->model, snapshot->bones + drawn->first_bone);
            write_attachments(&writer->json, world, keel_character_figure(world, character));
            writer_end(&writer->json);
        }
        writer_end(&writer->json);
    }
    writer_end(&writer->json);
    return true;
}

bool trace_gather(Trace *trace, const keel_world *world) {
    trace->writer.dimensions = trace->events.writer.dimensions = world_dimensions(world);
    return trace_events(&trace->events.writer, world) && trace_npc_events(&trace->npc_events.writer, world);
}

bool trace_write(Trace *trace, keel_world *world) {
    if (trace->capture && !capture_begin(trace->capture, world)) {
        return false;
    }
    TraceWriter *writer = &trace->writer;
    writer_begin_object(&writer->json, NULL);
    writer_integer(&writer->json, "tick", world_tick_count(world));
    writer_double(&writer->json, "time", keel_world_time(world));
    if (!write_bodies(writer, world) ||
        !write_characters(writer, world, trace->capture ? capture_finish(trace->capture) : NULL) ||
        !write_log(trace, "events", &trace->events) || !trace_joints(writer, world) || !trace_queries(writer, world)) {
        return false;
    }
    bool has_had_npcs = world_npc_end(world) > 0;
    if (has_had_npcs && !(trace_npcs(writer, world) && write_log(trace, "npc_events", &trace->npc_events))) {
        return false;
    }
    writer_end(&writer->json);
    return output_flush(writer->json.file, trace->path);
}
