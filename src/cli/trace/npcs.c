#include "cli/trace/npcs.h"

#include "world/world.h"

typedef struct TracedNpcEvent {
    uint64_t tick;
    keel_npc_event event;
    char *npc, *target;
} TracedNpcEvent;

bool npc_log_gather(NpcEventLog *log, const keel_world *world) {
    for (uint32_t i = 0; i < keel_npc_event_count(world); i++) {
        keel_npc_event event = KEEL_NPC_EVENT;
        if (!keel_npc_event_get(world, i, &event) || !ARRAY_RESERVE(*log, log->count + 1)) {
            return false;
        }
        log->items[log->count++] =
            (TracedNpcEvent){world_tick_count(world), event, world_npc_label(world, event.npc),
                             event.target.id ? world_character_label(world, event.target) : NULL};
    }
    return true;
}

static void empty(NpcEventLog *log) {
    for (; log->count > 0; log->count--) {
        free(log->items[log->count - 1].npc);
        free(log->items[log->count - 1].target);
    }
}

void npc_log_free(NpcEventLog *log) {
    empty(log);
    free(log->items);
}

static bool write_npc(TraceWriter *writer, const keel_world *world, keel_npc npc) {
    keel_npc_state state = KEEL_NPC_STATE;
    char *label = keel_npc_get(world, npc, &state) ? world_npc_label(world, npc) : NULL;
    if (!label) {
        return false;
    }
    writer_begin_object(&writer->json, label);
    free(label);
    writer_text(&writer->json, "type", state.type);
    trace_vector(writer, "position", &state.position);
    trace_vector(writer, "velocity", &state.velocity);
    trace_vector(writer, "facing", &state.facing);
    writer_float(&writer->json, "health", state.health);
    writer_text(&writer->json, "task", state.task);
    writer_text(&writer->json, "animation", state.animation);
    writer_integer(&writer->json, "frame", state.frame);
    writer_end_object(&writer->json);
    return true;
}

static void write_event(JsonWriter *writer, const TracedNpcEvent *traced) {
    writer_begin_object(writer, NULL);
    writer_integer(writer, "tick", traced->tick);
    writer_text(writer, "npc", traced->npc);
    writer_text(writer, "name", traced->event.name);
    if (traced->target) {
        writer_text(writer, "target", traced->target);
        writer_float(writer, "damage", traced->event.damage);
    }
    writer_end_object(writer);
}

bool trace_npcs(NpcEventLog *log, TraceWriter *writer, const keel_world *world) {
    if (world_npc_end(world) == 0) {
        return true;
    }
    writer_begin_object(&writer->json, "npcs");
    for (uint32_t i = 0; i < world_npc_end(world); i++) {
        if (world_npc_at(world, i).id && !write_npc(writer, world, world_npc_at(world, i))) {
            return false;
        }
    }
    writer_end_object(&writer->json);
    writer_begin_list(&writer->json, "npc_events");
    for (uint32_t i = 0; i < log->count; i++) {
        write_event(&writer->json, &log->items[i]);
    }
    writer_end_list(&writer->json);
    empty(log);
    return true;
}
