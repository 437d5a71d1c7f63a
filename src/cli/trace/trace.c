#include "cli/trace/trace.h"

#include "base/memory.h"
#include "cli/bones_json.h"
#include "cli/output.h"
#include "cli/trace/events.h"
#include "cli/trace/npcs.h"
#include "cli/trace/queries.h"
#include "world/capture.h"
#include "world/world.h"

struct Trace {
    const char *path;
    TraceWriter writer;
    EventLog events;
    NpcEventLog npc_events;
    Capture *capture; // NULL without joints
};

Trace *trace_open(const char *path, bool with_joints) {
    Trace *trace = NEW(Trace, 1);
    if (!trace) {
        return NULL;
    }
    trace->path = path;
    trace->capture = with_joints ? capture_create() : NULL;
    trace->writer.json.file = trace->capture || !with_joints ? output_open(path) : NULL;
    if (!trace->writer.json.file) {
        trace_close(trace);
        return NULL;
    }
    return trace;
}

bool trace_close(Trace *trace) {
    if (!trace) {
        return true;
    }
    bool ok = !trace->writer.json.file || output_close(trace->writer.json.file, trace->path);
    capture_destroy(trace->capture);
    event_log_free(&trace->events);
    npc_log_free(&trace->npc_events);
    free(trace);
    return ok;
}

static void write_body(TraceWriter *writer, const char *name, const keel_body_state *body) {
    writer_begin_object(&writer->json, name);
    trace_vector(writer, "position", &body->position);
    trace_rotation(writer, "rotation", body->rotation);
    trace_vector(writer, "velocity", &body->velocity);
    trace_angular_velocity(writer, "angular_velocity", body->angular_velocity);
    writer_bool(&writer->json, "asleep", body->asleep);
    writer_end_object(&writer->json);
}

static bool write_bodies(TraceWriter *writer, keel_world *world) {
    uint32_t count;
    const Named *bodies = world_named_bodies(world, &count);
    writer_begin_object(&writer->json, "bodies");
    for (uint32_t i = 0; i < count; i++) {
        keel_body_state state = KEEL_BODY_STATE;
        if (!keel_body_get(world, (keel_body){bodies[i].id}, &state)) {
            return false;
        }
        write_body(writer, bodies[i].name, &state);
    }
    writer_end_object(&writer->json);
    return true;
}

static void write_character_state(TraceWriter *writer, const keel_character_state *state) {
    static const char *const layer_names[] = {[KEEL_LAYER_IDLE] = "idle",
                                              [KEEL_LAYER_LOCOMOTION] = "locomotion",
                                              [KEEL_LAYER_ACTION] = "action",
                                              [KEEL_LAYER_LOOK] = "look"};
    trace_vector(writer, "position", &state->position);
    trace_vector(writer, "velocity", &state->velocity);
    writer_bool(&writer->json, "grounded", state->grounded);
    writer_bool(&writer->json, "ragdoll", state->ragdoll);
    writer_begin_object(&writer->json, "layers");
    for (size_t layer = 0; layer < COUNT_OF(layer_names); layer++) {
        writer_text(&writer->json, layer_names[layer], state->layers[layer]);
    }
    writer_end_object(&writer->json);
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
            write_bone_positions(&writer->json, drawn->model, snapshot->bones + drawn->first_bone);
        }
        writer_end_object(&writer->json);
    }
    writer_end_object(&writer->json);
    return true;
}

bool trace_gather(Trace *trace, const keel_world *world) {
    return event_log_gather(&trace->events, world) && npc_log_gather(&trace->npc_events, world);
}

bool trace_write(Trace *trace, keel_world *world) {
    if (trace->capture && !capture_begin(trace->capture, world)) {
        return false;
    }
    TraceWriter *writer = &trace->writer;
    writer->dimensions = world_dimensions(world);
    writer_begin_object(&writer->json, NULL);
    writer_integer(&writer->json, "tick", world_tick_count(world));
    writer_double(&writer->json, "time", keel_world_time(world));
    if (!write_bodies(writer, world) ||
        !write_characters(writer, world, trace->capture ? capture_finish(trace->capture) : NULL)) {
        return false;
    }
    event_log_write(&trace->events, writer);
    if (!trace_queries(writer, world) || !trace_npcs(&trace->npc_events, writer, world)) {
        return false;
    }
    writer_end_object(&writer->json);
    return output_flush(writer->json.file, trace->path);
}
