// A trace's NPCs and their events.
#include "cli/trace/trace_internal.h"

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
    writer_end(&writer->json);
    return true;
}

bool trace_npcs(TraceWriter *writer, const keel_world *world) {
    bool ok = true;
    writer_begin_object(&writer->json, "npcs");
    for (uint32_t i = 0; ok && i < world_npc_end(world); i++) {
        ok = !world_npc_at(world, i).id || write_npc(writer, world, world_npc_at(world, i));
    }
    writer_end(&writer->json);
    return ok;
}

static bool write_event(TraceWriter *writer, const keel_world *world, const keel_npc_event *event) {
    writer_begin_object(&writer->json, NULL);
    writer_integer(&writer->json, "tick", world_tick_count(world));
    bool ok = trace_label(writer, "npc", world_npc_label(world, event->npc));
    writer_text(&writer->json, "name", event->name);
    if (event->target.id) {
        ok &= trace_label(writer, "target", world_character_label(world, event->target));
        writer_float(&writer->json, "damage", event->damage);
    }
    writer_end(&writer->json);
    return ok;
}

bool trace_npc_events(TraceWriter *writer, const keel_world *world) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < keel_npc_event_count(world); i++) {
        keel_npc_event event = KEEL_NPC_EVENT;
        ok = keel_npc_event_get(world, i, &event) && write_event(writer, world, &event);
    }
    return ok;
}
