// A trace's events of bodies, joints and characters.
#include "cli/trace/trace_internal.h"

#include <string.h>

static bool write_character(TraceWriter *writer, const char *key, const keel_world *world, keel_character character) {
    return trace_label(writer, key, character.id ? world_character_label(world, character) : NULL) || !character.id;
}

static bool write_event(TraceWriter *writer, const keel_world *world, const keel_event *event) {
    static const char *const types[] = {
        [KEEL_EVENT_BEGIN] = "begin", [KEEL_EVENT_HIT] = "hit",      [KEEL_EVENT_END] = "end",
        [KEEL_EVENT_BREAK] = "break", [KEEL_EVENT_LOST] = "lost",    [KEEL_EVENT_CRUSH] = "crush",
        [KEEL_EVENT_CLIP] = "clip",   [KEEL_EVENT_STRIKE] = "strike"};
    bool is_meeting =
        event->type == KEEL_EVENT_BEGIN || event->type == KEEL_EVENT_HIT || event->type == KEEL_EVENT_STRIKE;
    JsonWriter *json = &writer->json;
    writer_begin_object(json, NULL);
    writer_integer(json, "tick", world_tick_count(world));
    writer_text(json, "type", (size_t)event->type < COUNT_OF(types) ? types[event->type] : NULL);
    writer_begin_list(json, "bodies");
    bool ok = (!event->body_a.id || trace_label(writer, NULL, world_body_label(world, event->body_a))) &&
              (!event->body_b.id || trace_label(writer, NULL, world_body_label(world, event->body_b)));
    writer_end(json);
    ok &= write_character(writer, "character", world, event->character);
    writer_text(json, "joint", event->joint.id ? world_joint_name(world, event->joint) : NULL);
    trace_vector(writer, "point", is_meeting || event->type == KEEL_EVENT_CLIP ? &event->point : NULL);
    trace_vector(writer, "normal", is_meeting ? &event->normal : NULL);
    writer_float(json, "speed", event->speed);
    writer_float(json, "impulse", event->impulse);
    writer_text(json, "name", event->name);
    ok &= write_character(writer, "victim", world, event->victim);
    bool is_footstep = event->type == KEEL_EVENT_CLIP && strcmp(event->name, "footstep") == 0;
    writer_text(json, "foot", !is_footstep ? NULL : event->right_foot ? "right" : "left");
    writer_end(json);
    return ok;
}

bool trace_events(TraceWriter *writer, const keel_world *world) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < keel_event_count(world); i++) {
        keel_event event = KEEL_EVENT;
        ok = keel_event_get(world, i, &event) && write_event(writer, world, &event);
    }
    return ok;
}
