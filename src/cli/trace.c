#include "cli/trace.h"

#include "base/memory.h"
#include "base/vector.h"
#include "cli/joints.h"
#include "cli/output.h"
#include "world/capture.h"
#include "world/world.h"

struct Trace {
    const char *path;
    Writer writer;
    Capture *capture; // NULL without joints
};

Trace *trace_open(const char *path, bool with_joints) {
    Trace *trace = NEW(Trace, 1);
    if (!trace) {
        return NULL;
    }
    trace->path = path;
    trace->capture = with_joints ? capture_create() : NULL;
    trace->writer.file = trace->capture || !with_joints ? output_open(path) : NULL;
    if (!trace->writer.file) {
        trace_close(trace);
        return NULL;
    }
    return trace;
}

bool trace_close(Trace *trace) {
    if (!trace) {
        return true;
    }
    bool ok = !trace->writer.file || output_close(trace->writer.file, trace->path);
    capture_destroy(trace->capture);
    free(trace);
    return ok;
}

static void write_vector(Writer *writer, const char *key, keel_vec3 v) {
    writer_floats(writer, key, (const float[]){v.x, v.y, v.z}, 3);
}

static void write_body(Writer *writer, const char *name, const keel_body_state *body) {
    keel_quat q = body->rotation;
    keel_vec3 spin = body->angular_velocity;
    writer_begin_object(writer, name);
    write_vector(writer, "position", body->position);
    writer_floats(writer, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
    write_vector(writer, "velocity", body->velocity);
    write_vector(writer, "angular_velocity", (keel_vec3){glm_deg(spin.x), glm_deg(spin.y), glm_deg(spin.z)});
    writer_bool(writer, "asleep", body->asleep);
    writer_end_object(writer);
}

static bool write_bodies(Writer *writer, keel_world *world) {
    uint32_t count;
    const Named *bodies = world_named_bodies(world, &count);
    writer_begin_object(writer, "bodies");
    for (uint32_t i = 0; i < count; i++) {
        keel_body_state state = KEEL_BODY_STATE;
        if (!keel_body_get(world, (keel_body){bodies[i].id}, &state)) {
            return false;
        }
        write_body(writer, bodies[i].name, &state);
    }
    writer_end_object(writer);
    return true;
}

static void write_character_state(Writer *writer, const keel_character_state *state) {
    static const char *const layer_names[] = {[KEEL_LAYER_IDLE] = "idle",
                                              [KEEL_LAYER_LOCOMOTION] = "locomotion",
                                              [KEEL_LAYER_ACTION] = "action",
                                              [KEEL_LAYER_LOOK] = "look"};
    write_vector(writer, "position", state->position);
    write_vector(writer, "velocity", state->velocity);
    writer_bool(writer, "grounded", state->grounded);
    writer_begin_object(writer, "layers");
    for (size_t layer = 0; layer < COUNT_OF(layer_names); layer++) {
        writer_text(writer, layer_names[layer], state->layers[layer]);
    }
    writer_end_object(writer);
}

// The snapshot is NULL without joints.
static bool write_characters(Writer *writer, const keel_world *world, const Snapshot *snapshot) {
    uint32_t count;
    const Named *characters = world_characters(world, &count);
    writer_begin_object(writer, "characters");
    for (uint32_t i = 0; i < count; i++) {
        keel_character_state state = KEEL_CHARACTER_STATE;
        if (!keel_character_get(world, (keel_character){characters[i].id}, &state)) {
            return false;
        }
        char place[32];
        snprintf(place, sizeof place, "characters[%u]", i);
        writer_begin_object(writer, characters[i].name ? characters[i].name : place);
        write_character_state(writer, &state);
        if (snapshot) {
            const SnapshotCharacter *drawn = &snapshot->characters[i];
            joints_write(writer, drawn->model, snapshot->joints + drawn->first_joint);
        }
        writer_end_object(writer);
    }
    writer_end_object(writer);
    return true;
}

bool trace_write(Trace *trace, keel_world *world) {
    if (trace->capture && !capture_begin(trace->capture, world)) {
        return false;
    }
    Writer *writer = &trace->writer;
    writer_begin_object(writer, NULL);
    writer_whole(writer, "tick", world_tick_count(world));
    writer_double(writer, "time", keel_world_time(world));
    if (!write_bodies(writer, world) ||
        !write_characters(writer, world, trace->capture ? capture_finish(trace->capture) : NULL)) {
        return false;
    }
    writer_begin_list(writer, "events");
    writer_end_list(writer);
    writer_end_object(writer);
    return output_flush(writer->file, trace->path);
}
